"""The command line. `main.py` lists the commands, and each has a module or a package of its name.

All share `options.py`, which declares SOURCE and the world options, and `terminal.py`, which prints.
"""

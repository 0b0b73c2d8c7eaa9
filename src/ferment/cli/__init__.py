"""The command line. `main.py` lists the commands, and each has a module of its name.

The other modules are shared: `options.py` declares SOURCE and the world options, `terminal.py` prints, and
`run_plan.py` and `watch.py` are the outputs and the terminal picture of `ferment run`.
"""

"""Pattern files: cells and a rule, as other programs exchange them. There is one module or folder for each format.

Each reader gives a `Pattern`, and each writer takes an `Export`. detection.py tells the formats apart.
"""

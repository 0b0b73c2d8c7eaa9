"""The ways to advance a whole bit grid. Each is a *stepper*, with a module of its own.

base.py has the protocol. chooser.py has the table of them all, and picks one for each step. To add a stepper, write its
module and its shaders, and put it in that table. `verify`, `doctor` and tests/models/life/test_steppers.py then run it.
"""

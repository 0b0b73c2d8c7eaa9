"""The main loop, which puts all other packages together. `application.open_window` is the way in.

A frame's *budget* is the time that it may spend on stepping. Between frames the loop reloads files that were saved.
"""

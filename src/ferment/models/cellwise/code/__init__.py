"""A model file's code, as language/ has analysed it: its mistakes, its cost, and the text that is compiled.

A *helper* is a function that the code is given, such as `at` or `random`. An *entry* is one of its own that Ferment
calls: a phase, a count, a kernel, a brush, `start` or `colour`. A *turn* is one iteration of a loop.
"""

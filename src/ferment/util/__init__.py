"""Plumbing that knows nothing of cellular automata: errors, files, text, signals, futures and long work.

A *future* is a value that is on its way back from the GPU. *Work* is a generator that yields between short pieces.
A *scratch file* is written under a hidden name, and renamed once it is whole.
"""

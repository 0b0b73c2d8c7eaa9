"""The Algorithm of Revolution. docs/revolution.md is the full description, and defines the model's own terms.

The declarations are here: model.py, parameters.py, fields.py, terms.py, appearance.py, and the words for a cell
(explain.py) and for a run (summary.py). `reference` is the definition in numpy, and `gpu` must equal it bit for bit.
"""

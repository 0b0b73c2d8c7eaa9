"""The tools that only Life and its relatives have. No other part of the window imports `ferment.models.life`.

Its panels are registered in ../panels/registry.py, each with the `Capability` that it needs. The explorer and the
census each have one module for their state and one for their panel.

The *explorer* runs one soup under many *candidate* rules, and sorts them by *behaviour*: lively, settles, boils or
dies. The *census* counts a world's objects, such as blocks and gliders. A *favourite* is a rule with a star.
"""

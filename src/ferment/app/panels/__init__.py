"""The panels around the grid. overlay.py lays them out:

    +---------+------------------- toolbar --------------------+
    | heading |    the grid (../canvas)   | statistics, or     |
    |         |                           | a side panel, or   |
    | tabs    |    the banner             | the model's text   |
    +----------------- playback bar, status -------------------+

A *tab* is a page of the left-hand panel. A *side panel* is a tool that the user opens in place of the statistics.

To add either:

1. Write a module here, or in ../life if it works only for Life. A tab is a function that builds widgets (see look.py).
   A side panel subclasses `state.sidebar.SidePanel` (see ../life/census_panel.py).
2. Add its line to registry.py. If only some models can use it, name the `Capability` that it needs.
3. For a side panel, call `session.sidebar.toggle(name)` from a button, or from ../input/shortcuts.py.

A panel changes the world only through `session.edits`, `session.starts` and `session.playback`, so that undo works.
"""

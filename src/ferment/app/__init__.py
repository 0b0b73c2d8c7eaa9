"""The desktop window. It is the only part of Ferment that uses ImGui.

Each package imports only from those below it, and import-linter checks that:

    for_script        the process that `World.show` starts
    loop              the main loop: what happens in a frame, and at the start and the end
    panels            the layout around the grid, its bars and its tabs
    life              what only Life has: the rule editor, rule explorer, census and pattern library
    input             shortcuts, the mouse and the editing tools
    dialogs           modal dialogs: files, Go to, the gallery
    canvas            the grid's picture, and what floats over it
    ui, state         widgets that know no world; and the window's state, which knows no widget
    platform, undo    the operating system's window; and undo history

Where new things go:

    to add                  write it in                and register it in
    a tab or side panel     panels/, or life/          panels/registry.py
    a dialog                dialogs/                   dialogs/registry.py
    a shortcut              input/actions.py           input/shortcuts.py
    a piece of state        state/                     state/session.py

The *overlay* is all that ImGui draws. ImGui is immediate-mode: a `draw` function runs in every frame, builds its
widgets from the state, and changes the state at once if one of them is used.
"""

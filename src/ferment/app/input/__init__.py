"""From keys and the mouse to edits, and what the editing tools show on the grid meanwhile.

A new shortcut is a line in shortcuts.py, from which the help is also made. An *action* is what a shortcut or a button
does. A *gesture* is one drag of the left button, and is undone as one. A *paste preview* is a pattern that follows the
cursor until it is placed, and the *forecast* shows where cells would go if it were.
"""

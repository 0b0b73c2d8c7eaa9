"""The session's files: the one that is open, exports, and the guard against losing a drawing.

A *drawing* is a world's cells as an edit left them. It is *autosaved*, to Ferment's state folder, if it is about to be
lost when the user cannot be asked.
"""

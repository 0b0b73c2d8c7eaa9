"""The theme, and widgets and helpers that several panels share. Nothing here knows the running world.

Lengths are in font heights, which `widgets.em` turns into pixels. A *role* names a colour of the theme.
"""

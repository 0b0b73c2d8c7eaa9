"""The overlay: its layout, its panels and their widgets."""

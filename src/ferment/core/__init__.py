"""What every model shares. No OpenGL here."""

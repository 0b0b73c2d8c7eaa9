"""From shader files to compiled programs, and when to compile one. Engines reach them through gl/shaders.py."""

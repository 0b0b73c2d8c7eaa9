"""The operating system's window and keyboard, and drawing ImGui with OpenGL. Nothing here knows the running world."""

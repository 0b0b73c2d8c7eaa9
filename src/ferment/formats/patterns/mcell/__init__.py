"""MCell's files (.mcl): the reader, and its families of rules in the terms of Ferment's engines."""

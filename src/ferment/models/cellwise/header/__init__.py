"""A model file's *header*: the YAML in its first comment. reader.py reads it into the `Header` of header.py."""

"""A model file's *header*: the YAML in its first comment, which declares fields, parameters, phases and counts."""

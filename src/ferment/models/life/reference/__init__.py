"""Life in plain numpy: the definition that the shaders must equal."""

"""Revolution in plain numpy: the definition that the shaders must equal. phases.py has the rules."""

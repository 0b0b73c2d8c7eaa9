"""The files that users write in YAML or JSON: scenarios, events and sweeps."""

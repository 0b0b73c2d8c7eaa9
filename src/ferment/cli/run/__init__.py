"""`ferment run`: its options and messages (`command.py`), its outputs (`plan.py`) and --watch (`watch.py`)."""

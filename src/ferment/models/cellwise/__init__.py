"""Model files: a YAML header and the GLSL of one cell's rule. docs/models.md describes the format.

Storage, statistics and colours all follow from the header's fields. `CellModel`, in model.py, joins the parts:

header/     Reads the header.
language/   Parses, analyses and rewrites GLSL. It knows nothing of cells.
code/       Checks a model's code, and works out what it costs.
gpu/        Runs it.
reference/  Runs its *twin*, which is the same model written in numpy (twin.py), so that `verify` can compare them.

parameters.py and inputs.py hold the values that a user sets, and appearance.py its views and brushes.
files.py finds and reads the files, and shipped.py knows every text that a built-in model has had.
"""

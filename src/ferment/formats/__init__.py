"""The files that Ferment reads and writes.

patterns/    Cells and a rule, as other programs exchange them: RLE, macrocell and the rest. A new format goes here, and
             that package's docstring says how.
snapshot/    A whole world, exactly (.ferment).
documents/   What users write in YAML or JSON: scenarios, events and sweeps.

files.py reads any pattern and saves a world, library.py lists the built-in examples, and csv_rows.py writes CSV.
Rule tables and model files are read by their models, in ferment.models.
"""

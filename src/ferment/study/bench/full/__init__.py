"""`ferment bench --full`: fixed sizes, targets and first runs. All the cases take turns."""

"""Experiments: many runs over many seeds. Only `cluster` needs Dask, and only the report scipy and matplotlib."""

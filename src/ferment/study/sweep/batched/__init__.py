"""A sweep's runs that share their draws. Each gives the row that it would give on its own.

`sizes.py` decides how many go to a worker at once. There `together.py` sorts them into groups, which `atlas_runs.py`
runs for Life, and `engine_runs.py` for the other models.
"""

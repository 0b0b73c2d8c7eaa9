"""Turns the rows in a sweep's folder into summary.csv, figures and report.html. Start at `page.py`.

estimate  A share or a mean, with its 95% interval (`intervals.py`). It is printed by `rounding.py`.
quantity  A share or a mean that the report shows for every point. The docs call it a result (`quantities.py`).
summary   All the estimates of one point (`summary.py`).
trend     How a quantity changes along one setting, if that is more than chance (`trends.py`, `permutation.py`).
headline  The sentence or two with which the report opens (`headline.py`).
ranking   The parameters of a sampled sweep, in the order of their effect on a quantity (`sensitivity.py`).
chart     A matplotlib figure with its title and caption (`drawing.py`).
"""

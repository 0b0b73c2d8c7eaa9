"""Turns the rows in a sweep's folder into summary.csv, figures and report.html. Start at `page.py`.

estimate  A share or a mean, with its 95% interval (`intervals.py`).
summary   All the estimates of one point (`summary.py`).
quantity  A share or a mean that the report shows for every point (`figures.py`).
chart     A matplotlib figure with its title and caption (`drawing.py`).
"""

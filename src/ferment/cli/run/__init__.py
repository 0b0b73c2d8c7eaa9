"""`ferment run`.

command.py  Its options and messages.
plan.py     Its outputs.
until.py    --until.
watch.py    --watch.
"""

"""Pattern files: cells and a rule, as other programs exchange them. There is one module or folder for each format.

To add a format, write its module here and add one `PatternFormat` to FORMATS in registry.py. lif/life106.py is a short
example. The module has:

    read(data, pattern)        Fills in a `Pattern` (pattern.py), mostly by `pattern.add_cells`, `pattern.add_comment`
                               and `rule_lookup.set_rule`.
    write(export)              Optional. Yields the bytes of a file for an `Export` (export.py).
    looks_like(head, content)  Only if its files have no signature line or magic number.

The formats share detection.py, rule_lookup.py, bounds.py, rows.py and runs.py. A *run* is a row of equal cells.
*Bounds* are Golly's suffix to a rule, as in B3/S23:T30,20. *Notes* are the text that follows a file's cells.
"""

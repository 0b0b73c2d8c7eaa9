"""What a model declares: its fields, parameters, grids, appearance, outcomes and pattern files. It has no state.

A *field* is a number at every place, a *world value* is one for the whole world, and a *statistic* is counted from
them. An *ink* is a named colour. A *variant* is an equal model with other fields, as Life is with History's marks.
"""

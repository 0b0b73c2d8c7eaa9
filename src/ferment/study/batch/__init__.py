"""Many worlds behind one interface.

group  Worlds that one mechanism steps together, behind the protocol `WorldGroup` (`groups.py`).
place  Where one world is: its group, and its number there.

`forming.py` sorts worlds into groups, and `worlds.py` finds them there again. `new_batch.py` is `ferment.batch`, and
`public.py` the `Batch` that it returns.
"""

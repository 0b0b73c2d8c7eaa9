"""Many worlds behind one interface.

group  Worlds that one mechanism steps together, behind the protocol `WorldGroup` (`groups.py`).
place  Where one world is: its group, and its number there.

`forming.py` sorts worlds into groups, `worlds.py` finds them there again, and `public.py` is `ferment.batch`.
"""

"""Many worlds behind one interface.

group  Worlds that one mechanism steps together, behind the protocol `WorldGroup` (`groups.py`).
slot   Where one world is: its group, and its number there.

`worlds.py` sorts a batch's worlds into groups, and `public.py` is `ferment.batch`.
"""

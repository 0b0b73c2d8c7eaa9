"""Revolution on the GPU.

quad        A texel: 2×2 places, with a 32-bit word each.
state       Two layers of quads: the cells, and each place's flags.
flags       A place's events in this step, and what the last phase changed there.
RED status  Each place's kind, and whether a RED there is legitimate or in distress.
survey      What phase 1 records for each place: fear, allies and three directions.
plan        A word for each place, such as a claim, that one pass writes for the next to act on.
counters    One row of texels with the counts, the stress and the totals.
fast path   A whole step that surveys from rows of bits, and masks most passes to their reach around RED.
edge        The quads near a wall or an odd torus's seam, which a slower variant of each shader draws.

The shaders are in shaders/revolution/: phases/ and plans/ have the rules, fast/ the fast path, io/ painting, the
start and the colours, and lib/ what they share.
"""

"""Undo, redo and rewind: a log of edits, some checkpoints, and exact replay between them. Also statistics over time.

History is one line of *segments*. Each begins with an edit or a new world, and lasts for some generations. A *run* is
all the segments of one world:

    run          first ..................................   second .....
    segment      0 (new world)    1 (paint)   2 (rule)      3 (new world)
    generation   0 ........ 40    40 ... 90   90 .... 120   0 ...... 15
    checkpoints  x      x             x           x         x

A *position* is a segment and a generation. To *seek* one, the timeline restores the last *checkpoint* before it, which
is a copy of the world, and replays. A run's *trace* is its statistics over time. After a restart, the trace of the
*previous run* stays on the plots.
"""

"""A model file on the GPU. The shaders are in shaders/cellwise/.

layer      A texture with up to four of a cell's 32-bit words (layout.py).
store      The textures of the cells, and the spares that phases draw into (cell_store.py).
given      What the code reads besides cells: parameters, inputs and the sums of `convolve` (given.py).
cut        A loop that was ended at the limit of turns. Its cell is then invalid.
fault log  A texture that records when each cell was first invalid (fault_log.py).
sums       What the statistics of the fields are made from (sums.py).
totals     The sums of the header's `counts`, to which each cell adds its *share* (totals.py).
"""

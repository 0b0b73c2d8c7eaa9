// A fragment shader that includes this is drawn by pieces.vert, over many rectangles at once.

flat in ivec4 extra;  // of the piece that this fragment lies in

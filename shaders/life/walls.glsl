// Where the cells that a shader steps lie on their grid, so that it can hold those beyond a plane's walls.
#include "life/tiles.glsl"

#ifdef PLACED
// The texture holds windows cut from all over the grid. This is how far the window around a cell has been moved.
uniform usampler2D places;
ivec2 to_grid(ivec2 cell) { return ivec2(fetch_tile(places, tile_of(cell)).xy); }
#else
ivec2 to_grid(ivec2 cell) { return ivec2(0); }
#endif

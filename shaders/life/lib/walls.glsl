// Where the cells that a shader steps lie on their grid, so that it can hold those beyond a plane's walls.
#include "life/lib/tiles.glsl"

#ifdef PLACED
// The texture holds regions cut from all over the grid. This is how far the region around a cell has been moved.
uniform usampler2D places;
ivec2 to_grid(ivec2 cell) { return ivec2(fetch_tile(places, tile_of(cell)).xy); }
#else
ivec2 to_grid(ivec2 cell) { return ivec2(0); }
#endif

uniform uint backgrounds;  // bit g: the state of the outside of a plane after g + 1 generations

// Which cells of the tile that is drawn are on the grid.
#ifdef PLANE
uvec4 within_walls() { return grid_mask(this_tile() + tile_of(to_grid(this_tile() * TILE))); }
#else
uvec4 within_walls() { return uvec4(ALL); }
#endif

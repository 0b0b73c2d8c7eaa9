// A *page* is 128 x 128 cells. Wherever pages are stored, each starts at a multiple of PAGE_TILES.
#include "life/lib/tiles.glsl"

const int PAGE = 128;
const ivec2 PAGE_TILES = PAGE / TILE;

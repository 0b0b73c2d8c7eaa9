/* ferment
title: Life, cell by cell
about: Conway's Life as one cell's rule. It is the file to start from, so change it and see.
size: 320x288
size_on_card: 1280x720
fields:                   # what each cell holds: states, an int or a float
  state: {states: {dead: "#0d1117", alive: ["#7ff0c8", "#0b6b53"]}}
parameters:               # each is a slider, and a name in the code
  density: {default: 0.37, range: [0, 1], start: true, help: The share of cells that start alive.}
  birth: {type: int, default: 3, range: [0, 8], help: A dead cell with so many neighbours comes alive.}
*/

// Each function runs for all cells at once. Besides GLSL it can use these, and more that docs/models.md lists:
//
//   at(dx, dy)           a neighbour, with all its fields
//   count(field, STATE)  how many of the eight neighbours are in a state
//   random(n)            this cell's nth random number of this step, from 0 up to 1
//   place, size          where this cell is, and how large the grid is

// Generation 0.
void start(inout Cell me) {
    me.state = random(0) < density ? ALIVE : DEAD;
}

// Each generation after it.
void update(inout Cell me) {
    int neighbours = count(state, ALIVE);
    bool survives = me.state == ALIVE && (neighbours == 2 || neighbours == 3);
    bool is_born = me.state == DEAD && neighbours == birth;
    me.state = survives || is_born ? ALIVE : DEAD;
}

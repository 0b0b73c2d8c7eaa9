"""The twin of life-cells.glsl."""


def start(me, given):
    me.state = given.random(0) < given.density


def update(me, given):
    neighbours = given.count("state", given.ALIVE)
    survives = (me.state == given.ALIVE) & ((neighbours == 2) | (neighbours == 3))
    is_born = (me.state == given.DEAD) & (neighbours == given.birth)
    me.state = survives | is_born

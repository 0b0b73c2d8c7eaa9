"""All that a new model has to say. docs/architecture.md explains it, and test_new_model.py tries it."""

import numpy as np

from ferment.core.fields import Field
from ferment.core.legend import Ink
from ferment.core.parameters import Parameters, setting
from ferment.models.cellwise.model import CellModel


class WildfireParameters(Parameters):
    density: float = setting(0.6, 0, 1, help="The share of places that start with a tree.", starting=True)
    growth: float = setting(0.01, 0, 1, help="The chance that bare ground grows a tree.")
    lightning: float = setting(0.0002, 0, 1, help="The chance that a tree catches fire by itself.")


class Wildfire(CellModel):
    name = "wildfire"
    parameters = WildfireParameters
    fields = (
        Field("kind", states=("bare", "tree", "fire")),
        Field("heat", "float32", default=0.25),
        Field("age", "int32", help="Steps that a tree has stood or, below 0, that the place has had none."),
    )
    colours = {"tree": Ink(dark="3fb950", light="1a7f37"), "fire": Ink(dark="ff7b29", light="d1420a")}
    steps = ("burn", "grow")
    code = """
        void start(inout Cell me) { me.kind = random(0) < density ? TREE : BARE; }

        void burn(inout Cell me) {
            bool catches = me.kind == TREE && (count(kind, FIRE) > 0 || random(0) < lightning);
            if (me.kind == FIRE) me.kind = BARE;
            if (catches) me.kind = FIRE;
            me.heat = 0.6 * me.heat + 0.3 * at(-1, 0).heat + float(catches);
        }

        void grow(inout Cell me) {
            if (me.kind == BARE && random(1) < growth) me.kind = TREE;
            me.age = me.kind == TREE ? max(me.age, 0) + 1 : min(me.age, 0) - 1;
        }
    """

    def start(self, me, given):
        me.kind = np.where(given.random(0) < given.density, given.TREE, given.BARE)

    def burn(self, me, given):
        lit = (given.count("kind", given.FIRE) > 0) | (given.random(0) < given.lightning)
        catches = (me.kind == given.TREE) & lit
        me.kind = np.select([me.kind == given.FIRE, catches], [given.BARE, given.FIRE], me.kind)
        me.heat = 0.6 * me.heat + 0.3 * given.at("heat", -1, 0) + catches

    def grow(self, me, given):
        me.kind[(me.kind == given.BARE) & (given.random(1) < given.growth)] = given.TREE
        me.age = np.where(me.kind == given.TREE, np.maximum(me.age, 0) + 1, np.minimum(me.age, 0) - 1)

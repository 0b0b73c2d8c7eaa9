"""Run as a script under each driver. Small, as softpipe is 300 times slower than llvmpipe."""

import ferment
from ferment.gl.context import context
from ferment.gl.shaders import Shaders
from ferment.study.verify import check_start
from tests.gl.dirt import make_new_textures_dirty
from tests.support import GLIDER, spec

WORLDS = [
    ("life", 9, {"size": (33, 19)}),
    ("life", 8, {"size": (51, 17), "topology": "plane"}),
    ("life", 9, {"size": (1, 31), "rule": "B13/S012V"}),
    ("life", 9, {"size": (31, 9), "rule": "B0136/S25", "topology": "plane"}),
    ("life", 9, {"size": (19, 9), "rule": "2-a4/2i3/5"}),
    ("life", 2, {"size": (19, 9), "rule": "345/2/40"}),
    ("life", 9, {"size": (9, 9), "rule": "B2/S34H", "topology": "open"}),
    ("life", 2, {"size": (33, 19), "rule": "Bugs"}),
    ("life", 1, {"size": (17, 9), "rule": "R17,C0,M1,S300..360,B350..500,NC"}),
    ("life", 1, {"size": (21, 19), "rule": "R9,C0,M1,S60..100,B85..110,NN"}),
    ("revolution", 2, {"size": (20, 22), "white_density": 0.3, "cluster_density": 0.02, "reaction": 0}),
    ("revolution", 2, {"size": (21, 23), "white_density": 0.3, "cluster_density": 0.02, "topology": "plane"}),
    ("schelling", 2, {"size": (13, 9), "reach": 1}),
    ("gray-scott", 2, {"size": (43, 21), "topology": "plane"}),
    ("lenia-colours", 1, {"size": (19, 13), "radius": 5}),
    ("dissolve", 2, {"size": (43, 21)}),
]

if __name__ == "__main__":
    make_new_textures_dirty()
    for source, steps, options in WORLDS:
        with ferment.load(source, seed=3, **options) as world:
            before = world.cells()
            difference = check_start(spec(source, seed=3, **options), Shaders()) or ferment.verify(world, steps)
            assert difference is None, f"{source} {options}: {difference}"
            world.step()
            assert world.cells().tolist() != before.tolist()
            assert len(world.image((40, 30)).getcolors(1200)) > 1
    with ferment.life(cells=GLIDER, size=(7, 5), topology="plane") as world:
        assert ferment.verify(world, 8) is None
    with ferment.life(cells=GLIDER, topology="open") as world:
        world.paint(10**6, 10**6, GLIDER)
        assert len(world.image((40, 30)).getcolors(1200)) > 1
    rules = ["Life", "B013/S23", "2-a4/2i3/5"]
    for topology in ("torus", "open"):
        gpu, reference = (
            ferment.batch(size=(35, 6), seed=1, rule=rules, topology=topology, engine=engine).identify(6)
            for engine in ("gpu", "reference")
        )
        assert all(gpu[key].tolist() == reference[key].tolist() for key in gpu), topology
    print(context().info["GL_RENDERER"], context().info["GL_VERSION"])

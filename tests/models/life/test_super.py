"""Super's 26 states. The patterns in super/ are random soups, and what bgolly 5 made of them."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import ferment
from ferment.formats.documents.scenario import write_scenario
from ferment.sources import to_scenario
from tests.models.life.test_history import assert_same, marks_of
from tests.models.life.test_parity import pair
from tests.support import GLIDER, from_text, spec, use_stepper

SAMPLES = Path(__file__).parent / "super"
EVERY_STATE = "x = 25, y = 1, rule = LifeSuper\nABCDEFGHIJKLMNOPQRSTUVWXpA!"
LOPSIDED = "MAPAAD//zAwPz8AAP//MDA/PwAA//8wMD8/AAD//zAwPz8AAP//MDA/PwAA//8wMD8/AAD//zAwPz8AAP//MDA/Pw"


def written(path):
    return "".join(line for line in path.read_text().splitlines() if not line.startswith("#"))


def patchy_states(random, size):
    """Each column of patches has few states, so that parents often agree, and every mixture of two turns up."""
    width, height = size
    choices = np.concatenate([random.integers(0, 13, (width, 2)) * 2 + 1, random.integers(0, 26, (width, 2))], axis=1)
    choices = np.pad(choices, ((0, 0), (0, 1)))[np.arange(width) // 5]
    return choices[np.arange(width), random.choice(5, (height, width), p=[0.2, 0.1, 0.1, 0.1, 0.5])]


@pytest.mark.parametrize(("name", "steps"), [("soup", 6), ("torus", 9)])
def test_soups_are_saved_as_golly_5_saves_them(name, steps, engine, tmp_path):
    world = ferment.load(SAMPLES / f"{name}.rle", engine=engine)
    world.step(steps)
    world.save(tmp_path / "end.rle")
    assert written(tmp_path / "end.rle") == written(SAMPLES / f"{name}_after_{steps}.rle")


@pytest.mark.parametrize(
    ("parents", "child"),
    [
        *[((n, n, n), n) for n in range(9, 26, 2)],
        *[((3, 15, 15), 15), ((7, 9, 9), 9), ((7, 7, 11), 11)],
        *[((7, 7, 7), 13), ((7, 15, 15), 13), ((15, 17, 17), 13)],
        *[((1, 13, 13), 1), ((5, 9, 9), 1), ((3, 9, 9), 1), ((9, 11, 11), 1), ((9, 13, 13), 1)],
        *[((3, 15, 17), 1), ((3, 7, 15), 1), ((3, 3, 3), 1)],
    ],
)
def test_what_a_newborn_cell_inherits(parents, child):
    world = ferment.life("LifeSuper", size=(7, 5), density=0, engine="reference")
    world.paint(2, 2, [parents], field="history")
    world.step()
    assert world.field("history")[1, 3] == child


@pytest.mark.parametrize("rule", ["Life", "B2/S34H", "B13/S012V", "tlife", LOPSIDED])
def test_the_engines_agree(rule):
    random = np.random.default_rng(len(rule))
    grids = [("torus", (331, 47)), ("open", (131, 9)), ("klein", (21, 13)), ("torus", (2, 5))]
    if rule == "Life":
        grids += [("plane", (70, 31)), ("sphere", (19, 19)), ("tube", (35, 11))]
    for topology, size in grids:
        states = patchy_states(random, size)
        worlds = pair(rule=f"{rule}Super", size=size, topology=topology, seed=1)
        use_stepper(worlds[0], specialised=rule == "Life" and topology == "torus")
        for world in worlds:
            world.paint(0, 0, states, field="history")
        for steps in (1, 1, 5):
            for world in worlds:
                world.step(steps)
            assert_same(*worlds)


def test_labels_go_on_cycling_in_a_torus_that_is_stepped_sparsely(on_device, tmp_path):
    on_device(sparse_from=0)
    text = "x = 70, y = 9, rule = LifeSuper\nN69P2$R69T4$.I$2.I$3I!"  # two rows of labels that change, and a glider
    worlds = [from_text(tmp_path, text, size=(701, 650), seed=1, engine=each) for each in ("gpu", "reference")]
    for world in worlds:
        world.step(34)
    assert_same(*worlds)
    assert worlds[0]._simulation._engine._scheduler.staging._grid
    assert [np.count_nonzero(marks_of(worlds[0]) == state) for state in (9, 18)] == [5, 35]


@pytest.mark.parametrize("options", [{}, {"size": (31, 20), "topology": "plane"}])
def test_every_state_is_saved_and_copied(options, engine, tmp_path):
    world = from_text(tmp_path, EVERY_STATE, engine=engine, seed=1, **options)
    write_scenario(to_scenario(spec(tmp_path / "pattern.rle", seed=1, **options)), tmp_path / "w.yaml")
    names = ["w.rle", "w.mc", "w.ferment"]
    for name in names:
        world.save(tmp_path / name)
    loaded = [ferment.load(tmp_path / name, engine=engine) for name in [*names, "w.yaml"]]
    for each in (*loaded, world.copy(), pickle.loads(pickle.dumps(world))):
        assert marks_of(each).tolist() == [list(range(1, 26))]
        each.save(tmp_path / "again.rle")
        assert "rule = LifeSuper" in written(tmp_path / "again.rle")


@pytest.mark.parametrize("topology", ["plane", "open"])
def test_changes_of_rule(topology, engine, tmp_path):
    def header():
        world.save(tmp_path / "w.rle")
        return (tmp_path / "w.rle").read_text().partition("rule = ")[2].split()[0].partition(":")[0]

    world = ferment.life(cells=[[1] * 25], topology=topology, engine=engine)
    world.set(rule="LifeHistory")
    world.paint(0, 0, [[6, 4]], field="history")
    with pytest.raises(ferment.FermentError, match="0 to 6"):
        world.paint(0, 0, [[7]], field="history")
    world.set(rule="LifeSuper")
    assert (header(), marks_of(world).tolist()) == ("LifeSuper", [[6, 4] + [1] * 23])
    world.set(rule="LifeHistory")  # which loses nothing, and so gives no warning
    world.set(rule="Life Super")
    world.paint(0, 0, [range(1, 26)], field="history")
    world.set(rule="HighLife")
    assert (header(), marks_of(world).tolist()) == ("B36/S23Super", [list(range(1, 26))])
    with pytest.warns(ferment.FermentWarning, match="no states above 6"):
        world.set(rule="LifeHistory")
    assert (header(), marks_of(world).tolist()) == ("LifeHistory", [[1, 2, 3, 4, 5, 6] + [1, 2] * 9 + [1]])


def test_only_the_users_own_choice_of_history_narrows_a_pattern(tmp_path):
    assert marks_of(from_text(tmp_path, EVERY_STATE.replace("Super", "History"))).max() == 25
    assert marks_of(from_text(tmp_path, EVERY_STATE, rule="HighLife")).max() == 25
    for rule in ("Life", "LifeHistory"):
        (tmp_path / "w.yaml").write_text(f"size: 40\nparameters: {{rule: {rule}}}\ncells: {{file: pattern.rle}}")
        assert marks_of(ferment.load(tmp_path / "w.yaml")).max() == 25
    for name in ("pattern.rle", "w.yaml"):
        with pytest.warns(ferment.FermentWarning, match="no states above 6"):
            assert marks_of(ferment.load(tmp_path / name, rule="LifeHistory")).max() == 6
    with pytest.raises(ferment.FermentError, match=r"line 1: .*state 26"):
        from_text(tmp_path, "x = 1, y = 1, rule = LifeSuper\npB!")


def test_a_glider_that_leaves_no_trail_is_still_a_glider(engine):
    world = ferment.life("LifeSuper", cells=GLIDER, topology="open", engine=engine)
    world.paint(0, 0, 17 * GLIDER, field="history")
    assert (
        world._simulation.reader.explanation(1, 0).get() == "Alive, in state 17 (no trail 3): becomes state 0 (empty)"
    )
    world.step(600)
    assert (marks_of(world).tolist(), ferment.census(world)) == ((17 * GLIDER).tolist(), {"xq4_153": 1})


@pytest.mark.parametrize("theme", ["dark", "light"])
@pytest.mark.parametrize("topology", ["plane", "open"])
def test_each_state_has_a_colour_of_its_own(topology, theme):
    world = ferment.life("LifeSuper", cells=[[1] * 27], topology=topology)
    world.paint(1, 0, [range(1, 26)], field="history")
    row = np.asarray(world.image((1000, 100), f"no-glow,{theme}"))[50, :, :3]
    shown = {bytes(colour).hex() for colour in row.tolist()}
    simulation = world._simulation
    inks = {**simulation.model.appearance.inks, **simulation.model.appearance.inks_under(simulation.parameters)}
    wanted = {
        getattr(inks[swatch.ink], theme) for swatch in simulation.model.appearance.legend(simulation.parameters)[1:]
    }
    assert (len(wanted), wanted - shown) == (24, set())

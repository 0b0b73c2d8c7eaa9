"""MCell's families of rules, each against a plain rewrite of what MCell's engine does."""

from pathlib import Path

import numpy as np
import pytest

import ferment
from ferment.formats.documents.scenario import write_scenario
from ferment.sources import to_scenario
from tests.models.life.test_golly import assert_golly_agrees
from tests.support import GLIDER, cropped, from_text, spec

REPORTED = Path(__file__).parent / "reported"
AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]


def mcell(game, rule, cells, wrap=1):
    letters = [".", *(prefix + letter for prefix in ("", *"abcdefghij") for letter in "ABCDEFGHIJKLMNOPQRSTUVWX")]
    rows = "".join(f"#L {''.join(letters[state] for state in row)}$\n" for row in cells)
    rules = "".join(f"#RULE {rule[start : start + 60]}\n" for start in range(0, len(rule), 60))
    return f"#MCell 4.20\n#GAME {game}\n{rules}#BOARD {cells.shape[1]}x{len(cells)}\n#WRAP {wrap}\n{rows}"


def at(cells, dx, dy, wrap, beyond=0):
    padded = np.pad(cells, 10, "wrap") if wrap else np.pad(cells, 10, constant_values=beyond)
    return padded[10 + dy : 10 + dy + len(cells), 10 + dx : 10 + dx + cells.shape[1]]


def aged(cells, states):
    return np.where(cells > 0, (cells + 1) % states, 0)


def vote(rng):
    counts = rng.choice(10, 5, replace=False)

    def step(cells, wrap):
        return np.isin(cells + sum(at(cells, *offset, wrap) for offset in AROUND), counts).astype(int)

    return "Vote for Life", "".join(map(str, counts)), 2, step


def weighted_life(rng):
    weights, own, states = rng.integers(-2, 5, 8), rng.integers(-3, 4), rng.choice([2, 2, 3, 30])
    births, survivals = rng.choice(9, 4), [0, *rng.choice(12, 4)]
    names = ("NW", "NN", "NE", "WW", "EE", "SW", "SS", "SE")
    items = [*(f"{name}{weight}" for name, weight in zip(names, weights, strict=True)), f"ME{own}"]
    items += [f"HI{states if states > 2 else 0}", *(f"RS{n}" for n in survivals), *(f"RB{n}" for n in births)]

    def step(cells, wrap):
        alive = (cells == 1).astype(int)
        around = sum(weight * at(alive, *offset, wrap) for weight, offset in zip(weights, AROUND, strict=True))
        total = (own * alive + around).clip(0)
        lives = np.where(alive, np.isin(total, survivals), (cells == 0) & (total > 0) & np.isin(total, births))
        return np.where(lives, 1, aged(cells, states))

    return "Weighted Life", ",".join(items), states, step


def weighted_generations(rng):
    states = rng.choice([2, 5, 16])
    of_states, of_places = rng.integers(0, 3, states), rng.integers(0, 3, 8)
    births, survivals = rng.choice(12, 4), rng.choice(14, 6)
    lists = {"SW": of_states, "PW": of_places, "RS": survivals, "RB": births}
    rule = ",".join(name + ";".join(map(str, numbers)) for name, numbers in lists.items())

    def step(cells, wrap):
        total = sum(own * of_states[at(cells, *offset, wrap)] for own, offset in zip(of_places, AROUND, strict=True))
        lives = ((cells == 0) & np.isin(total, births)) | ((cells == 1) & np.isin(total, survivals))
        return np.where(lives, 1, aged(cells, states))

    return "Weighted Generations", f"WeightedGen,C{states},{rule}", states, step


def rules_table(rng):
    shape, counts_itself, odd_fire = rng.integers(1, 3), rng.integers(2), rng.integers(2)
    states = rng.choice([3, 16])
    entries = rng.integers(0, states, 10 * states - 14)  # the last rows are left out, as MCell leaves out zeros
    table = np.zeros((states + 2, 10), int)
    table.flat[1 : len(entries)] = entries[1:]
    offsets = [offset for offset in AROUND if shape == 1 or 0 in offset] + [(0, 0)] * counts_itself

    def step(cells, wrap):
        firing = cells % 2 if odd_fire else (cells == 1).astype(int)
        return table[cells, sum(at(firing, *offset, wrap) for offset in offsets)]

    return "Rules table", ",".join(map(str, [shape, counts_itself, odd_fire, *entries])), states + 2, step


def cyclic(rng, reach=1, excitable=False):
    states, is_square = rng.choice([2, 3, 5]), rng.integers(2)
    span = range(-reach, reach + 1)
    offsets = [(x, y) for x in span for y in span if (x or y) and (is_square or abs(x) + abs(y) <= reach)]
    threshold = max(1, len(offsets) // states)

    def step(cells, wrap):
        following = (cells + 1) % states
        ahead = sum(at(cells, *offset, wrap, beyond=-1) == following for offset in offsets)
        return np.where((ahead >= threshold) | (excitable & (cells > 0)), following, cells)

    rule = f"R{reach}/T{threshold}/C{states}/{'NM' if is_square else 'NN'}{'/GH' * excitable}"
    return "Cyclic CA", rule, states, step


FAMILIES = {
    "vote": vote,
    "weighted life": weighted_life,
    "weighted generations": weighted_generations,
    "rules table": rules_table,
    "cyclic": cyclic,
    "wide cyclic": lambda rng: cyclic(rng, 3),
    "greenberg-hastings": lambda rng: cyclic(rng, 2, excitable=True),
}


def soup(rng, states):
    cells = np.where(rng.random((13, 21)) < 0.3, 1, rng.integers(0, states, (13, 21)))
    cells[0, 0] = cells[-1, -1] = 1  # so that it fills the board
    return cells


@pytest.mark.parametrize("wrap", [0, 1])
@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_steps_as_in_mcell(family, wrap, engine, tmp_path):
    changed = 0
    for seed in range(1 if engine == "gpu" else 12):
        rng = np.random.default_rng([seed, wrap])
        game, rule, states, step = FAMILIES[family](rng)
        cells = soup(rng, states)
        world = from_text(tmp_path, mcell(game, rule, cells, wrap), engine=engine)
        for _ in range(5):
            world.step()
            cells, before = step(cells, wrap), cells
            changed += np.sum(cells != before)
            assert world.cells().tolist() == cells.tolist(), rule
    assert changed > 100


@pytest.mark.parametrize("suffix", ["rle", "mc", "ferment", "yaml"])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_saved_copy_opens_on_its_own(family, suffix, tmp_path):
    rng = np.random.default_rng(3)
    game, rule, states, step = FAMILIES[family](rng)
    cells = soup(rng, states)
    text = mcell(game, rule, cells)
    if suffix == "yaml":
        write_scenario(to_scenario(spec(text)), tmp_path / "copy.yaml")
    else:
        ferment.load(text, engine="reference").save(tmp_path / f"copy.{suffix}")
    world = ferment.load(tmp_path / f"copy.{suffix}", engine="reference")
    world.step()
    assert world.cells().tolist() == step(cells, 1).tolist()


@pytest.mark.parametrize("family", ["rules table", "weighted generations", "cyclic"])
def test_bgolly_runs_the_tables_alike(family, tmp_path):
    rng = np.random.default_rng(4)
    game, rule, states, _ = FAMILIES[family](rng)
    world = from_text(tmp_path, mcell(game, rule, soup(rng, states)), engine="reference")
    table = world._simulation.parameters.rule
    (tmp_path / f"{table}.rule").write_text(table.text)
    assert assert_golly_agrees(world, 4, tmp_path, "RuleLoader")


def test_the_cyclic_model_equals_its_twin_from_a_random_start():
    world = ferment.load("model: cyclic-R2-T3-C5-NN.glsl\nsize: 37x21\ntopology: plane\nseed: 1")
    assert len(np.unique(world.cells())) == 5
    assert ferment.verify(world, steps=4) is None


@pytest.mark.parametrize(
    ("name", "steps", "population"),
    [("weighted", 12, 30), ("cyclic", 8, 163), ("b0_true_cells", 3, 311), ("wrapped_note", 10, 11)],
)
def test_populations_from_mcells_own_engine(name, steps, population):
    world = ferment.load(REPORTED / f"mcell_{name}.mcl")
    world.step(steps)
    assert world.stats()["population"] == population


def test_lines_with_no_keyword_go_on_from_the_last():
    world = ferment.load(
        "#MCLife 2.0\n#D A note that\nruns on.\n#RULE 23/3\n#D\nAnd on.\n#L .A$.\n.A$3A", engine="reference"
    )
    assert world.cells().tolist() == GLIDER.tolist()
    assert world._simulation.comments == ("#C A note that", "#C runs on.", "#C And on.")


def test_run_on_lines_lose_nothing_and_are_quoted_as_written():
    text = "#MCell 4.0\n#D It is like\n@RULE Foo in Golly, and\n#1 in my list.\n"
    world = ferment.load(text + "#L 3A", engine="reference")
    assert (world.stats()["population"], world._simulation.comments[-1]) == (3, "#C #1 in my list.")
    with pytest.warns(ferment.FermentWarning, match="no #L line"):
        ferment.load(text + "3A", engine="reference")
    with pytest.raises(ferment.FermentError, match='line 6: "b" is not a state'):
        ferment.load(text + "#L 3A\nBob")


def test_a_cyclic_pattern_is_saved_under_its_present_rule(tmp_path):
    world = ferment.load(mcell("Cyclic CA", "R2/T3/C3/NM", soup(np.random.default_rng(1), 3)), engine="reference")
    world.set(reach=1, threshold=2, diamond=True)
    world.save(tmp_path / "copy.rle")
    copy = ferment.load(tmp_path / "copy.rle", engine="reference")
    assert (dict(copy.parameters), copy.cells().tolist()) == (dict(world.parameters), world.cells().tolist())


def test_ages_are_read_as_mcell_treats_them():
    cells = np.array([[9, 0, 2]])
    for rule, expected in [("RB3", [[1, 0, 1]]), ("HI4,RB3", [[3, 0, 2]])]:
        assert ferment.load(mcell("Weighted Life", rule, cells), engine="reference").cells().tolist() == expected


def test_diversities_get_a_warning_only_if_they_act():
    text = "#MCell 4.0\n#DIV #SYSTEM,act={}\n#DIV #NOISE,act=0\n#DIV #STRIN,act=1,x=0\n#L 3A"
    ferment.load(text.format(0), engine="reference")
    with pytest.warns(ferment.FermentWarning, match="line 4: MCell adds a stream of cells as it runs"):
        ferment.load(text.format(1), engine="reference")


@pytest.mark.parametrize(
    ("game", "rule", "message"),
    [
        *(
            (game, "1", f'line 2: Ferment cannot run MCell\'s "{game}" family')
            for game in ("Margolus", "1-D binary", "1-D totalistic", "General binary", "Neumann binary", "User DLL")
        ),
        ("Vote for Life", "B3", "line 3: .* a list of digits"),
        ("Weighted Life", "NW1,XX2", 'line 3: .* "XX2" is not one of NW'),
        ("Weighted Life", "NW,RB3", "NW needs a number"),
        ("Weighted Life", "HI300", "HI must be from 0 to 256, not 300"),
        ("Weighted Generations", "WeightedGen,C5,SW0;1", "SW needs 5 weights, and has 2"),
        ("Rules table", "1,0,0,0,999", "1,000 states, and the limit is 256"),
        ("Rules table", "1,0,x", "a list of numbers"),
        ("Rules table", "1," * 9000, "at most 16,384 characters"),
        ("Cyclic CA", "R11/T1/C3/NM", "R must be from 1 to 10, not 11"),
        ("Cyclic CA", "R1/T9/C3/NM", "T must be from 1 to 8, not 9"),
        ("Cyclic CA", "", "line 2: the file has no #RULE"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause_and_the_cells_stay_usable(game, rule, message):
    text = mcell(game, rule, np.pad(GLIDER, 2))
    with pytest.raises(ferment.FermentError, match=message):
        ferment.load(text)
    assert cropped(ferment.load(text, rule="Life", engine="reference").cells()).tolist() == GLIDER.tolist()

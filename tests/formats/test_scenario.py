import numpy as np
import pytest

import ferment
from ferment.formats.documents.scenario import write_scenario
from ferment.formats.library import built_in
from ferment.sources import Options, from_source, start, to_scenario
from tests.support import GLIDER, cli

PLAIN = "model: revolution\nsize: 30x20\nseed: 10\nparameters:\n  stress_rate: 0.001\n  wander: 0.75\n  patience: 100\n"


def load(folder, text, name="story.yaml", **options):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return ferment.load(folder / name, engine="reference", **options)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("0.001", "1e-3").replace("0.75", "75 %").replace("100", "1e2").replace("10\n", "010\n"),
        "---\nversion: 1\n" + PLAIN.replace("30x20", "[30, 20]").replace("revolution", "Revolution"),
        '{\n\t"model": "revolution", "size": [30, 20], "seed": 10,\n'
        '\t"parameters": {"stress_rate":1e-3, "wander": "75%", "patience": 100.0}\n}',
    ],
)
def test_spellings_mean_the_same(text, tmp_path):
    world = load(tmp_path, text, "no-suffix")
    expected = ferment.revolution(
        size=(30, 20), seed=10, stress_rate=0.001, wander=0.75, patience=100, engine="reference"
    )
    assert (world.parameters, world.stats()) == (expected.parameters, expected.stats())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "  spawn_chanse: 1\n", 'line 8: unknown key "spawn_chanse". Did you mean "spawn_chance"'),
        (PLAIN + "topolgy: plane\n", 'line 8: .* Did you mean "topology"'),
        (PLAIN + "  sight: 9\n", "line 8: sight must be a whole number from 1 to 8"),
        (PLAIN + "  dominance: 0,5\n", "line 8: dominance must be a number from 0 to 1"),
        (PLAIN + "  sight:\n", "line 8: sight must be"),
        (PLAIN + "  sight: [1]\n", "line 8: sight must be a single value"),
        (PLAIN + "  wander: 1\n", 'line 8: "wander" is given twice, here and on line 6'),
        (PLAIN + "sight: 1\n", 'line 8: .* under "parameters:"'),
        (PLAIN + "\tsight: 1\n", "line 8: .* not tabs"),
        (PLAIN + "wings: 2\nversion: 2\n", "line 9: .* version 2.* Upgrade"),
        (PLAIN + "cells: RXR\n", 'line 8: row 1 of the picture has "X"'),
        (PLAIN + "cells:\n- at: [40, 0]\n  picture: R\n", "line 10: .* do not fit"),
        (PLAIN + "cells:\n- file: missing.rle\n", "line 9: .*missing.rle: No such file"),
        (PLAIN.replace("30x20", "10"), "line 2: .* at least 20"),
        (PLAIN.replace("model: revolution\n", ""), 'line 4: .* "model: revolution"'),
        ("parameters: {rule: B9}", "line 1: .* at most 8"),
        ("- 1\n- 2\n", "line 1: .* group of keys"),
        ('{"seed": 1, "seed": 2}', "given twice"),
        ("", "empty"),
    ],
)
def test_errors_name_the_line(text, message, tmp_path):
    with pytest.raises(ferment.FermentError, match=f"story.yaml.*{message}"):
        load(tmp_path, text)


def test_starting_cells_and_overrides(tmp_path):
    (tmp_path / "g.rle").write_text("bo$2bo$3o!")
    text = (
        "size: 20x10\ntopology: plane\nparameters: {rule: 23/36}\ncells:\n"
        "- {at: [1, 2], file: g.rle}\n- {at: [6, 0], rle: bo$2bo$3o!}\n"
        "- at: [14, 5]\n  picture: |\n    ....\n    ..O.\n    ...O\n    .OOO\n"
    )
    world, expected = load(tmp_path, text, size=(21, 10)), np.zeros((10, 21))
    expected[2:5, 1:4] = expected[0:3, 6:9] = expected[6:9, 15:18] = GLIDER
    assert np.array_equal(world.cells(), expected)
    assert world.parameters["rule"] == "B36/S23"


def test_each_built_in_is_listed():
    listing = cli("list").out
    for name in built_in("scenarios"):
        assert from_source(name, Options(engine="reference")).description in listing, name


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
@pytest.mark.parametrize("name", built_in("scenarios"))
def test_each_built_in_survives_being_saved(name, suffix, tmp_path):
    spec = from_source(name, Options(engine="reference"))
    write_scenario(to_scenario(spec), tmp_path / f"copy{suffix}")
    copy, original = ferment.load(tmp_path / f"copy{suffix}", engine="reference"), ferment.World(start(spec))
    assert copy.parameters == original.parameters
    assert np.array_equal(copy.cells(), original.cells())


def test_revolution_kinds_go_through_rle(tmp_path):
    world = ferment.revolution(size=(33, 21), seed=1, neutral_density=0.1, cluster_density=0.01, engine="reference")
    world.save(tmp_path / "kinds.rle")
    assert np.array_equal(ferment.load(tmp_path / "kinds.rle").cells(), world.cells())

import json
import struct

import numpy as np
import pytest

import ferment
from ferment.formats import snapshot
from ferment.formats.records import SIGNATURE, RecordReader, RecordWriter
from tests.support import cli, whole_state

WORLDS = {
    "soup": ("life", {"size": (131, 67), "seed": 2**64 - 1}),
    "strobe": ("glider", {"rule": "B017/S1"}),
    "fading": ("life", {"size": (33, 70), "rule": "345/2/200", "topology": "plane", "seed": 1}),
    "open": ("acorn", {"max_size": 5000}),
    "revolution": ("revolution", {"size": (45, 31), "seed": 3, "cluster_density": 0.02, "white_density": 0.3}),
}


@pytest.mark.parametrize("name", WORLDS)
def test_saving_loading_and_running_on_equals_never_having_stopped(name, engine, tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "BAND_CELLS", 500)
    monkeypatch.setattr(snapshot, "KEPT_BYTES", 0)
    source, options = WORLDS[name]
    world = ferment.load(source, engine=engine, **options)
    world.step(41)
    world.save(tmp_path / "w.ferment")
    loaded = ferment.load(tmp_path / "w.ferment", engine="gpu" if engine == "reference" else "reference")
    facts = json.loads(cli("info", tmp_path / "w.ferment", "--json").out)
    assert all(facts[key] == world.stats()[key] for key in ("width", "height", "population", "generation", "seed"))
    assert loaded._simulation.setup == world._simulation.setup
    for _ in range(2):
        assert whole_state(loaded) == whole_state(world)
        world.step(30)
        loaded.step(30)
    assert world.stats()["population"]


def test_options_override_a_snapshot(tmp_path):
    world, path = ferment.life(size=(21, 11), seed=1), tmp_path / "w.ferment"
    world.save(path)
    changed = ferment.load(path, rule="HighLife", size=(41, 31), topology="plane", seed=9)
    assert np.array_equal(changed.cells(region=(10, 10, 21, 11)), world.cells())
    assert (changed.stats()["rule"], changed.stats()["seed"], changed._simulation.topology) == ("B36/S23", 9, "plane")
    for options, cause in (({"size": 5}, "do not fit"), ({"density": 0.5}, "random start")):
        with pytest.raises(ferment.FermentError, match=cause):
            ferment.load(path, **options)


def test_any_damage_is_refused(tmp_path):
    path = tmp_path / "w.ferment"
    ferment.life(size=(21, 11), seed=1, engine="reference").save(path)
    good = path.read_bytes()
    flipped = [good[:at] + bytes([good[at] ^ 1 << at % 8]) + good[at + 1 :] for at in range(len(good))]
    for data in (*flipped, *(good[:at] for at in range(len(good))), good + b"\0", good.replace(b"\r\n", b"\n")):
        path.write_bytes(data)
        with pytest.raises(ferment.FermentError, match="w.ferment: .*(damaged|Upgrade)"):
            ferment.load(path, engine="reference")
    path.write_bytes(SIGNATURE + struct.pack("<I", 2))
    with pytest.raises(ferment.FermentError, match="version 2, and this Ferment reads up to 1"):
        ferment.load(path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model": "ants"}, "no model"),
        ({"parameters": {"rule": "/2/3"}}, "state is above 2"),
        ({"size": [99, 11]}, "wrong size"),
        ({"size": [2**40, 1]}, "rows must be"),
        ({"memory": {"stress": 1}}, "header"),
        ({"comments": [1]}, "header"),
        ({"origin": [3, 0]}, "origin must be"),
    ],
)
def test_a_file_that_contradicts_itself_is_refused_whatever_its_checksums(change, cause, tmp_path):
    path = tmp_path / "w.ferment"
    ferment.life("/2/4", cells=np.full((11, 21), 3), engine="reference").save(path)
    with path.open("rb") as file:
        reader = RecordReader(file, "", 1)
        header, cells = json.loads(reader.read(9999)), reader.read(9999)
    with path.open("wb") as file:
        writer = RecordWriter(file, 1)
        writer.write(json.dumps(header | change).encode())
        writer.write(cells)
    with pytest.raises(ferment.FermentError, match=cause):
        ferment.load(path, engine="reference")

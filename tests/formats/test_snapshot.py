import json
import struct
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import ferment
from ferment.formats.snapshot import snapshot
from ferment.formats.snapshot.bit_planes import from_bit_planes, to_bit_planes
from ferment.formats.snapshot.records import SIGNATURE, RecordReader, RecordWriter
from ferment.geometry.grid import Box
from tests.support import ROOT, cli, whole_state

WORLDS = {
    "soup": ("life", {"size": (131, 67), "seed": 2**64 - 1}),
    "strobe": ("glider", {"rule": "B017/S1"}),
    "fading": ("life", {"size": (33, 70), "rule": "345/2/200", "topology": "plane", "seed": 1}),
    "open": ("acorn", {"max_size": 5000}),
    "revolution": ("revolution", {"size": (45, 35), "seed": 3, "cluster_density": 0.02, "white_density": 0.3}),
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
    setup = loaded._simulation.setup
    if loaded._simulation.is_open:  # its grid is only the box that it started with
        setup = replace(setup, size=world._simulation.grid.size, origin=world._simulation.grid[:2])
    assert setup == world._simulation.setup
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
    path.write_bytes(SIGNATURE + struct.pack("<I", 6))
    with pytest.raises(ferment.FermentError, match="version 6, and this Ferment reads up to 5"):
        ferment.load(path)


def rewritten(source, path, change, block=None):
    """A copy of a snapshot with another header, or another first block, and checksums to match."""
    with source.open("rb") as file:
        reader = RecordReader(file, "", snapshot.VERSION)
        header, records = json.loads(reader.read(9999)), []
        while file.tell() < source.stat().st_size:
            records.append(reader.read(9999))
    if block:
        records[0] = snapshot.BLOCK.pack(*block)
    with path.open("wb") as file:
        writer = RecordWriter(file, reader.version)
        for record in (json.dumps(header | change).encode(), *records):
            writer.write(record)
    return path


@pytest.mark.parametrize(
    ("change", "block", "cause"),
    [
        ({"model": "ants"}, None, "no model"),
        ({"text": "void main() {}"}, None, "header"),
        ({"parameters": {"rule": "/2/3"}}, None, "state is above 2"),
        ({"fields": [["state", "float32"]]}, None, "header"),
        ({"values": {"stress": 1}}, None, "header"),
        ({"comments": [1]}, None, "header"),
        ({"origin": [3, 0]}, None, "origin must be"),
        ({"size": [20, 11]}, None, "does not fit the grid"),
        ({}, (1, 0, 21, 11), "does not fit the grid"),
        ({}, (0, 0, -21, -11), "does not fit the grid"),
        ({"size": [2**20, 2**20]}, (0, 0, 2**20, 2**20), "does not fit the grid"),
        ({}, (0, 0, 21, 10), "wrong size"),
    ],
)
def test_a_file_that_contradicts_itself_is_refused_whatever_its_checksums(change, block, cause, tmp_path):
    good = tmp_path / "good.ferment"
    ferment.life("/2/4", cells=np.full((11, 21), 3), engine="reference").save(good)
    assert ferment.load(rewritten(good, tmp_path / "same.ferment", {})).stats()["population"] == 231
    with pytest.raises(ferment.FermentError, match=cause):
        snapshot.read_source(rewritten(good, tmp_path / "bad.ferment", change, block)).measure()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model": "ants"}, "no model"),
        ({"size": [99, 21]}, "wrong size"),
        ({"size": [2**40, 1]}, "rows must be"),
        ({"memory": {"stress": 1}}, "header"),
    ],
)
def test_a_file_of_version_1_that_contradicts_itself_is_refused(change, cause, tmp_path):
    path = rewritten(ROOT / "tests/formats/released/life-v1.ferment", tmp_path / "bad.ferment", change)
    with pytest.raises(ferment.FermentError, match=cause):
        ferment.load(path, engine="reference")


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", "int32", "int64", "uint64", "float32", "float64"])
@settings(max_examples=20)
@given(st.data())
def test_bit_planes_keep_every_bit(dtype, data):
    values = data.draw(arrays(dtype, array_shapes(min_dims=2, max_dims=2, max_side=11)))
    assert from_bit_planes(to_bit_planes(values), Box.of(values), values.dtype).tobytes() == values.tobytes()


def test_small_signed_numbers_take_few_bit_planes():
    assert len(to_bit_planes(np.array([[-2, -1, 0, 1]], np.int64))) == 2

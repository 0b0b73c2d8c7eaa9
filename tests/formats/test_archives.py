"""Zip archives that hold patterns with their rules."""

import gzip
import io
import json
import pickle
import shlex
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import ferment
from ferment.sources import LoadedFile, Options, lost_by_replacing
from ferment.util import archive
from tests.formats.test_rule_files import DOT, GROWN, after_a_step
from tests.models.life.tables import SPREADING
from tests.support import cli, spec

BLINKER = "x = 3, y = 1\n3o!"
CLUTTER = {
    "README.txt": f"Try this:\n{BLINKER}",
    "notes.txt": "Some words.",
    "icons.png": b"\x89PNG",
    "make.lua": "g = golly()",
    "__MACOSX/._start.rle": b"\0\5\x16\7",
    "empty/": "",
}


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as written:
        for name, content in files.items():
            written.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "files",
    [
        {"start.rle": DOT, "Spreading.rule": SPREADING},
        {"Pack/Patterns/a b.RLE.gz": gzip.compress(DOT.encode(), mtime=0), "Pack\\Rules\\spreading.rule": SPREADING},
        {"start.txt": DOT.encode("utf-16"), "Spreading.table": SPREADING.partition("@TABLE\n")[2]},
        {"/../start": f"#C A dot.\n{DOT}", "Spreading.ruel": SPREADING, "Spreading.colors": "color=1 255 0 0"},
    ],
    ids=["plain", "folders", "old table", "odd names"],
)
def test_one_pattern_opens_with_its_rule_and_nothing_is_unpacked(files, tmp_path):
    (tmp_path / "Spreading.rule").write_text(SPREADING.replace("010002", "010001"))  # the archive's own comes first
    path = zipped(tmp_path / "pack.zip", files | CLUTTER)
    world = ferment.load(path, engine="reference")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["Spreading.rule", "pack.zip"]
    path.unlink()
    world.save(tmp_path / "copy.rle")
    assert after_a_step(world) == after_a_step(ferment.load(tmp_path / "copy.rle", engine="reference")) == GROWN


@pytest.mark.parametrize("theirs", ["Spreading.rule", "v2/Backup/Spreading.rule", "v1/Spreading.rule"])
def test_the_nearest_table_counts_unless_the_user_gives_a_path(theirs, tmp_path):
    other = SPREADING.replace("010002", "010001")
    path = zipped(tmp_path / "pack.zip", {theirs: other, "v2/dot.rle": DOT, "v2/Spreading.rule": SPREADING})
    (tmp_path / "Spreading.rule").write_text(other)
    assert after_a_step(ferment.load(path, engine="reference")) == GROWN
    for rule in (tmp_path / "Spreading.rule", path / theirs):
        assert np.max(after_a_step(ferment.load(path, rule=str(rule), engine="reference"))) == 1
    assert "no such file" in cli("run", path, "--steps", 1, "--rule", "gone/Spreading.rule").err
    scenario = "size: 3\nparameters: {rule: pack.zip/v2/Spreading.rule}\ncells: {file: pack.zip}"
    (tmp_path / "story.yaml").write_text(scenario)
    assert after_a_step(ferment.load(tmp_path / "story.yaml", engine="reference")) == GROWN
    path.write_bytes(path.read_bytes()[:-30])
    assert "damaged or cut short" in cli("info", path / "v2/dot.rle").err


def test_the_reported_archive():
    world = ferment.load(Path(__file__).parent / "reported/rule_and_pattern.zip")
    world.step(6)
    assert world.stats()["population"] == 49


def test_several_patterns_are_listed_and_each_opens_by_its_path(tmp_path):
    path = zipped(
        tmp_path / "pack.zip", {"b/dot one.rle": DOT, "a.rle": BLINKER, "Spreading.rule": SPREADING} | CLUTTER
    )
    refused = cli("run", path, "--steps", 0)
    assert refused.status == 2
    assert "holds 2 patterns" in refused.err
    listed = shlex.split(refused.err.partition("\n")[2])
    assert (
        listed == json.loads(cli("info", path, "--json").out)["patterns"] == [f"{path}/a.rle", f"{path}/b/dot one.rle"]
    )
    assert after_a_step(ferment.load(listed[1], engine="reference")) == GROWN
    world = ferment.load(listed[0], engine="reference")
    world.set(rule="Spreading")
    assert world.stats()["population"] == 3
    assert 'holds no file "a.rl". Did you mean "a.rle"?' in cli("info", path / "a.rl").err


def test_an_archive_serves_wherever_a_file_does(tmp_path, monkeypatch):
    path = zipped(tmp_path / "pack.zip", {"dot.rle": DOT, "Spreading.rule": SPREADING})
    (tmp_path / "story.yaml").write_text("size: 8\ncells: {file: two.zip/a.rle}")
    zipped(tmp_path / "two.zip", {"a.rle": BLINKER, "b.rle": DOT})
    assert ferment.load(tmp_path / "story.yaml", engine="reference").stats()["population"] == 3
    assert lost_by_replacing(spec(tmp_path / "story.yaml"), tmp_path / "two.zip")
    assert lost_by_replacing(spec(path), path)
    with ferment.batch(path, seed=[1, 2], engine="reference") as worlds:
        worlds.step()
        assert worlds.cells().tolist() == [GROWN] * 2
    sent = pickle.dumps(LoadedFile(path))  # as to a sweep's worker
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(path.read_bytes()))))
    path.unlink()
    assert pickle.loads(sent).spec(Options()).setup.parameters.rule == "Spreading"
    assert json.loads(cli("run", "-", "--steps", 1, "--json").out)["population"] == 5


def test_with_no_pattern_its_rule_is_a_soup(tmp_path):
    world = ferment.load(zipped(tmp_path / "pack.zip", {"Spreading.rule": SPREADING} | CLUTTER), size=9, seed=1)
    assert (world.parameters["rule"], world.cells().max()) == ("Spreading", 2)


@pytest.mark.parametrize(
    ("files", "method", "message"),
    [
        (
            CLUTTER,
            zipfile.ZIP_STORED,
            "pack.zip: .* no pattern and no rule table. Ferment does not run Golly's scripts",
        ),
        ({}, zipfile.ZIP_STORED, "no pattern and no rule table.$"),
        ({"a.rle": "x = 1, y = 1\no?!"}, zipfile.ZIP_STORED, 'pack.zip/a.rle, line 2: "\\?" is not a cell'),
        ({"a.rle": DOT, "Spreading.rule": SPREADING + "9"}, zipfile.ZIP_STORED, "pack.zip/Spreading.rule, line 8"),
        ({"a.rle": DOT}, zipfile.ZIP_STORED, "put Spreading.rule beside the file"),
        ({"a.rle": BLINKER}, zipfile.ZIP_LZMA, "another method than Deflate"),
        ({"a.rle": b"PK\3\4"}, zipfile.ZIP_STORED, "a zip archive inside another"),
        ({"a.rle": DOT, "Spreading.rule": bytes(9 << 20)}, zipfile.ZIP_DEFLATED, "larger than the limit of 8 MiB"),
    ],
    ids=range(8),
)
def test_refusals(files, method, message, tmp_path):
    with pytest.raises(ferment.FermentError, match=message):
        ferment.load(zipped(tmp_path / "pack.zip", files, method))


def test_limits_and_passwords(tmp_path, monkeypatch):
    path = zipped(tmp_path / "pack.zip", {"a.rle": BLINKER})
    data = path.read_bytes()
    entry = data.index(archive.ENTRY_SIGNATURE)
    for offset, changed, message in [(8, b"\1", "needs a password"), (27, b"\x7f", "larger than the limit of 1.0 GiB")]:
        path.write_bytes(data[: entry + offset] + changed + data[entry + offset + 1 :])
        assert message in cli("info", path).err
    monkeypatch.setattr(archive, "MAX_FILES", 3)
    assert "limit of 3 files" in cli("info", zipped(path, CLUTTER)).err


def test_damage_gives_an_error_or_the_same_world(tmp_path):
    path = zipped(tmp_path / "pack.zip", {"dot.rle": DOT, "Spreading.rule": SPREADING})
    data = path.read_bytes()
    rng = np.random.default_rng(1)
    copies = [data[:length] for length in range(4, len(data), 7)]
    copies += [data[:place] + rng.bytes(1) + data[place + 1 :] for place in range(4, len(data))]
    refused = 0
    for copy in copies:
        path.write_bytes(copy)
        try:
            assert spec(path).setup.parameters.rule.text == SPREADING
        except ferment.FermentError:
            refused += 1
    assert refused > len(copies) // 2

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import ferment
from ferment.formats.files import parse_pattern
from ferment.formats.patterns.rle import body as rle_body
from tests.support import GLIDER, cropped, from_text


@settings(max_examples=60)
@given(
    st.tuples(st.integers(1, 300), st.integers(1, 60)),
    st.sampled_from([0, 0.002, 0.4, 0.99, 1]),
    st.sampled_from(["B3/S23", "B03/S23", "B0123478/S01234678", "B13/S012V", "/2/256", "Bugs"]),
    st.sampled_from(["torus", "plane", "open"]),
    st.integers(0, 3),
    st.sampled_from(["world.rle", "world.RLE.gz", "world.cells"]),
)
def test_round_trip(tmp_path, monkeypatch, size, density, rule, topology, steps, name):
    monkeypatch.setattr(rle_body, "CHUNK", 50)
    with ferment.life(rule, size=size, density=density, topology=topology, seed=1, engine="reference") as world:
        world.step(steps)
        if rule == "/2/256":
            assume(name != "world.cells")
            world.paint(0, 0, [np.arange(size[0]) * 7 % 256])
        world.save(tmp_path / name)
        with ferment.load(tmp_path / name, seed=1) as loaded:
            assert np.array_equal(loaded.cells(), world.cells())
            for each in (world, loaded):
                each.step(3)
            assert loaded.bounds == world.bounds
            assert loaded.stats() == world.stats()
    if name == "world.rle":
        assert max(map(len, (tmp_path / name).read_text().splitlines())) <= 70


def test_what_is_written(tmp_path):
    text = (
        "#CXRLE Pos=-4,1 Gen=3000000000\n#N Glider\n#O Someone\n#C é\nx = 3, y = 3, rule = B3/S23:T13,9\nbo$2bo$3o!\n"
    )
    with from_text(tmp_path, text) as world:
        assert np.array_equal(world.cells(region=(2, 5, 3, 3)), GLIDER)
        world.save(tmp_path / "out.rle")
    assert (tmp_path / "out.rle").read_text() == text


def test_with_no_position_the_header_box_is_centred_as_in_golly(tmp_path):
    with from_text(tmp_path, "x = 3, y = 3, rule = B3/S23:P8,8\nbo$2bo$3o!") as world:
        assert np.array_equal(world.cells(region=(3, 3, 3, 3)), GLIDER)


def test_a_sparse_pattern_comes_in_small_blocks():
    pattern = parse_pattern(b"o99999b2o99999$300000o!", "sparse")
    blocks = list(pattern.blocks())
    assert sum(int(block.cells.sum()) for block in blocks) == pattern.population == 300003
    assert sum(block.cells.size for block in blocks) < 1_000_000


def test_the_rule_option_excuses_a_bad_header(tmp_path):
    text = "#C hello\nx = 3, y = 3, rule = B9/S23\nbo$2bo$3o!"
    with pytest.raises(ferment.FermentError, match='line 2: rule "B9/S23": a cell has at most 8 neighbours. Fix the'):
        from_text(tmp_path, text)
    with from_text(tmp_path, text, rule="HighLife") as world:
        assert world.parameters["rule"] == "B36/S23"
        assert np.array_equal(cropped(world.cells()), GLIDER)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 3, y = 3\nbo$\n#C note\n2b?$3o!", 'line 4: "\\?" is not a cell letter'),
        ("x = 3, y = 3\nbo$\n2bo$3", "line 3: .* cut short"),
        ("x = 3, y = 1\n99999999999999999999o!", "line 2: .* too large"),
        ("x = three, y = 1\n3o!", "line 1: .* not a header"),
        ("#CXRLE Pos=1\n3o!", "line 1: .* not like Pos"),
        ("x = 3, y = 1, rule = B3/S23\n.AB!", "state 2"),
        ("#CXRLE Pos=3,0\nx = 3, y = 1, rule = B3/S23:T8,8\n3o!", "outside the 8x8 grid"),
        ("x = 3, y = 1, rule = B3/S23:K8*,8*\n3o!", "Klein bottle.*--topology"),
        ("#C only a comment", "no pattern here"),
    ],
)
def test_refusals_name_the_line_and_the_cause(text, message, tmp_path):
    with pytest.raises(ferment.FermentError, match=message):
        from_text(tmp_path, text)

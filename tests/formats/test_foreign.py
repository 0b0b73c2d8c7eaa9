"""Files of other programs, which are refused by name, and Ferment's own as they come in a post."""

import json
from pathlib import Path

import pytest

import ferment
from ferment.models.cellwise.files import built_in_models
from tests.study.sweeps import plan_of
from tests.support import cli, from_text

READY = (Path(__file__).parent / "reported/ready_pattern.vti").read_text()
SCENARIO = "size: 20x10\nseed: 3\ndescription: |\n  ```\n  size: 5\n  ```\ncells: OOO\n"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (READY, "a Ready \\(VTK\\) file"),
        (READY.partition("\n")[2].encode("utf-16"), "a Ready \\(VTK\\) file"),
        (READY.encode() + bytes(range(256)) * 99, "a Ready \\(VTK\\) file"),
        ('<?xml version="1.0"?>\n<!DOCTYPE html><html>', "a web page"),
        ('<?xml version="1.0"?>\n<svg/>', "XML, not a pattern"),
    ],
    ids=range(5),
)
def test_markup_is_called_what_it_is(text, kind, tmp_path):
    with pytest.raises(ferment.FermentError, match=f"line 1: this is {kind}"):
        from_text(tmp_path, text)


@pytest.mark.parametrize(
    "post",
    [
        "{}",
        "```yaml\n{}```",
        "```\n{}",
        "{}```\n",
        "# My find\n\nTry this:\n\n```sh\nferment it.md\n```\n\n~~~ yaml title=x\n{}~~~\n\nNice, no? Yes: it is.",
        "````yaml\n{}````",
        "[code]{}[/code]",
    ],
)
def test_a_scenario_in_a_post(post, tmp_path):
    text = post.format(SCENARIO)
    world = from_text(tmp_path, text.replace("\n", "\r\n"), engine="reference")
    assert (world.bounds.size, world.stats()["seed"], world.stats()["population"]) == ((20, 10), 3, 3)
    facts = json.loads(cli("info", tmp_path / "pattern.rle", "--json").out)
    assert (facts["format"], facts["width"], facts["comments"]) == ("scenario", 20, ["```", "size: 5", "```"])
    line = text[: text.index("seed")].count("\n") + 1
    with pytest.raises(ferment.FermentError, match=f'line {line}: unknown key "sed"'):
        from_text(tmp_path, text.replace("seed", "sed"))


def test_an_indented_fence_and_json():
    assert ferment.load('1. Save:\n\n   ```json\n   {"size": 7}\n   ```\n', engine="reference").bounds.size == (7, 7)


def test_a_pattern_stays_one_whatever_follows_it():
    text = "```\nx = 3, y = 1\n3o!\n```\n\n```\nperiod: 2\n```\n"
    assert ferment.load(text, engine="reference").stats()["population"] == 3


def test_a_sweep_and_a_model_in_a_fence(tmp_path):
    assert plan_of(tmp_path, "```yaml\nsource: glider\nsteps: 4\nreplicates: 3\n```\n").total == 3
    fenced = f"```glsl\n{built_in_models()['forest-fire'].read_text()}```\n"
    worlds = [ferment.load(source, size=16, seed=1) for source in (fenced, "forest-fire")]
    assert worlds[0].cells().tolist() == worlds[1].cells().tolist()

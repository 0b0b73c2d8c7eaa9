import json

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

import ferment
from ferment.cli.run.watch import as_text
from ferment.view.palette import Look
from tests.support import cli, running, wait_until, whole_state


def test_a_gif_has_a_picture_for_each_stop_even_if_nothing_moves(tmp_path):
    path = tmp_path / "a.gif"
    assert (
        cli(
            "run",
            "--size",
            31,
            "--seed",
            1,
            "--steps",
            10,
            "--every",
            4,
            "--record",
            path,
            "--frame",
            "93x62",
            "--look",
            "no-glow",
        ).status
        == 0
    )
    world, gif = ferment.life(size=31, seed=1), Image.open(path)
    assert (gif.n_frames, gif.size, gif.info["loop"]) == (4, (93, 62), 0)
    for number, generation in enumerate((0, 4, 8, 10)):
        gif.seek(number)
        world.step(generation - world.generation)
        assert np.array_equal(np.asarray(gif.convert("RGB"))[1::2, 17:77:2, 1] > 170, world.cells()[:, 1:])
    cli("run", "block", "--steps", 3, "--record", path)
    assert Image.open(path).n_frames == 4


def test_png_and_mp4(tmp_path):
    for name in ("a.png", "a.mp4"):
        assert cli("run", "fortress", "--steps", 5, "--record", tmp_path / name, "--frame", "101x70").status == 0
    world = ferment.load("fortress")
    world.step(5)
    assert Image.open(tmp_path / "a.png").tobytes() == world.image((101, 70)).tobytes()
    about, *frames = imageio_ffmpeg.read_frames(str(tmp_path / "a.mp4"))
    assert (about["size"], len(frames)) == ((102, 70), 6)
    last = np.frombuffer(frames[-1], np.uint8).reshape(70, 102, 3)[:, :101]
    assert np.abs(last - np.asarray(world.image((101, 70)), int)).mean() < 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [(("--record", "a.avi"), "suffix"), (("--record", "a.gif", "--look", "ligth"), 'mean "light"'),
     (("--record", "a.gif", "--frame", 99999), "too large"),
     (("--stats", "a.rle"), "End it in .csv"), (("--checkpoint", "a.yaml"), "End it in .ferment"),
     (("--out", "a.ferment", "--checkpoint", "a.ferment"), "two outputs")],
)  # fmt: skip
def test_bad_outputs_are_refused_before_the_run(options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli("run", "glider", "--steps", 1, *options)
    assert (result.status, cause in result.err, list(tmp_path.iterdir())) == (2, True, [])


def test_no_output_replaces_the_source_with_something_else(tmp_path):
    (path := tmp_path / "pattern").write_text("3o!")
    assert (cli("run", path, "--steps", 1, "--stats", path).status, path.read_text()) == (2, "3o!")


def test_watching_draws_on_standard_error():
    result = cli("run", "blinker", "--steps", 3, "--watch", "--json")
    assert json.loads(result.out)["generation"] == 3
    assert "█" in result.err and "generation 3  population 3" in result.err
    pixels = np.array([[[255, 0, 0], [13, 17, 23]], [[13, 17, 23], [0, 0, 255]]])
    assert as_text(pixels, Look(), coloured=False).plain == "▀▄"
    assert as_text(pixels, Look(), coloured=True).spans[1].style.bgcolor.triplet == (0, 0, 255)


@pytest.mark.slow
def test_a_killed_run_resumes_and_equals_one_that_never_stopped(tmp_path):
    saved, series = tmp_path / "run.ferment", tmp_path / "run.csv"
    world = ["revolution", "--size", 31, "--past-outcome", "--every", 7]
    command = ["run", *world, "--checkpoint", saved, "--stats", series]
    with running(*command, "--steps", 999999) as process:
        wait_until(lambda: saved.exists() and ferment.load(saved, engine="reference").generation > 7, process)
    reached = ferment.load(saved).stats()
    steps = reached["generation"] + 20
    assert f"at generation {reached['generation']}" in cli(*command, "--steps", steps).err
    cli(
        "run",
        *world,
        "--seed",
        reached["seed"],
        "--steps",
        steps,
        "--stats",
        tmp_path / "b.csv",
        "--out",
        tmp_path / "b.ferment",
    )
    assert whole_state(ferment.load(saved)) == whole_state(ferment.load(tmp_path / "b.ferment"))
    assert series.read_text() == (tmp_path / "b.csv").read_text()


def test_a_checkpoint_serves_only_its_own_run(tmp_path):
    path = tmp_path / "run.ferment"
    cli("run", "glider", "--steps", 8, "--checkpoint", path)
    data = path.read_bytes()
    for words, cause in (
        (["r-pentomino"], "other cells"),
        (["glider", "--rule", "B36/S23"], "its rule is B3/S23"),
        (["glider"], "already"),
    ):
        result = cli("run", *words, "--steps", 4, "--checkpoint", path)
        assert (result.status, cause in result.err, path.read_bytes()) == (2, True, data)
    assert json.loads(cli("run", path, "--steps", 4, "--checkpoint", path, "--json").out)["generation"] == 12
    path.write_text("my notes")
    assert "is not a checkpoint" in cli("run", "glider", "--steps", 4, "--checkpoint", path).err

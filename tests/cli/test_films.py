from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

from ferment.view.recorder import recorded_pictures
from tests.support import cli


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def film(name, *words):
    cli("run", *words, "--record", name)
    return np.array([np.asarray(picture) for picture in recorded_pictures(Path(name))]).astype(int)


def test_a_film_follows_a_ship():
    pictures = film("ship.gif", "lwss", "--steps", 200, "--every", 4, "--frame", "161x121", "--look", "no-glow")
    lit = pictures[..., 1] > 150
    assert lit[0].sum() > 500 and abs(lit[-1].sum() / lit[25].sum() - 1) < 0.05
    assert lit[-1].sum() > lit[0].sum() / 4
    assert np.allclose(np.argwhere(lit[-1]).mean(axis=0), (60, 80), atol=15)


def test_a_film_plays_at_the_speed_asked_for():
    for name in ("a.gif", "a.mp4"):
        cli("run", "blinker", "--steps", 29, "--frame", 40, "--record", name, "--fps", 30)
    assert sum(picture.info["duration"] for picture in ImageSequence.Iterator(Image.open("a.gif"))) == 1000
    assert imageio_ffmpeg.count_frames_and_secs("a.mp4") == (30, pytest.approx(1, abs=0.04))


def test_an_odd_sized_film_gains_no_dark_edge():
    pictures = film("a.mp4", "block", "--steps", 1, "--frame", "61x45", "--look", "light")
    assert pictures.shape[1:3] == (46, 62) and min(pictures[:, -1].min(), pictures[:, :, -1].min()) > 190


def test_a_caption_changes_with_the_generation_and_leaves_the_rest_alone():
    words = "block", "--steps", 1, "--frame", "201x151", "--look", "no-glow"
    plain, captioned = film("a.gif", *words), film("b.gif", *words, "--caption")
    assert np.array_equal(plain[0], plain[1]) and np.abs(plain - captioned)[:, :120].max() < 12
    assert np.abs(captioned[0] - captioned[1])[120:].max() > 100


def test_a_speed_that_a_gif_cannot_have_is_refused():
    result = cli("run", "blinker", "--steps", 1, "--record", "a.gif", "--fps", 60)
    assert result.status and "--fps" in result.err and "1 to 50" in result.err and not Path("a.gif").exists()

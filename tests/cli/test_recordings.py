import subprocess
from pathlib import Path
from unittest import mock

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

from ferment.view.ffmpeg import encoder, for_film
from ferment.view.film_files import recorded_pictures, recording
from tests.support import cli


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def recorded(name, *words):
    cli("run", *words, "--record", name)
    return np.array([np.asarray(picture) for picture in recorded_pictures(Path(name))]).astype(int)


def test_a_recording_follows_a_ship():
    pictures = recorded("ship.gif", "lwss", "--steps", 200, "--every", 4, "--frame", "161x121", "--look", "no-glow")
    lit = pictures[..., 1] > 150
    assert lit[0].sum() > 500 and abs(lit[-1].sum() / lit[25].sum() - 1) < 0.05
    assert lit[-1].sum() > lit[0].sum() / 4
    assert np.allclose(np.argwhere(lit[-1]).mean(axis=0), (60, 80), atol=15)


def test_a_recording_plays_at_the_speed_asked_for():
    for name in ("a.gif", "a.mp4"):
        cli("run", "blinker", "--steps", 29, "--frame", 40, "--record", name, "--fps", 30)
    assert sum(picture.info["duration"] for picture in ImageSequence.Iterator(Image.open("a.gif"))) == 1000
    assert imageio_ffmpeg.count_frames_and_secs("a.mp4") == (30, pytest.approx(1, abs=0.04))


def test_an_odd_sized_recording_gains_no_dark_edge():
    pictures = recorded("a.mp4", "block", "--steps", 1, "--frame", "61x45", "--look", "light")
    assert pictures.shape[1:3] == (46, 62) and min(pictures[:, -1].min(), pictures[:, :, -1].min()) > 190


def test_a_caption_changes_with_the_generation_and_leaves_the_rest_alone():
    words = "block", "--steps", 1, "--frame", "201x151", "--look", "no-glow"
    plain, captioned = recorded("a.gif", *words), recorded("b.gif", *words, "--caption")
    assert np.array_equal(plain[0], plain[1]) and np.abs(plain - captioned)[:, :120].max() < 12
    assert np.abs(captioned[0] - captioned[1])[120:].max() > 100


def test_a_speed_that_a_gif_cannot_have_is_refused():
    result = cli("run", "blinker", "--steps", 1, "--record", "a.gif", "--fps", 60)
    assert result.status and "--fps" in result.err and "1 to 50" in result.err and not Path("a.gif").exists()


def test_a_large_recording_is_tagged_and_keeps_its_colours():
    with recording(Path("hd.mp4")) as add:
        add(Image.new("RGB", (1280, 720), (47, 191, 148)))
    command = imageio_ffmpeg.get_ffmpeg_exe(), "-i", "hd.mp4", "-f", "rawvideo", "-"
    done = subprocess.run(command, capture_output=True)
    assert b"yuv420p(tv, bt709, " in done.stderr
    planes = np.frombuffer(done.stdout, np.uint8)
    y, cb, cr = (planes[[0, 1280 * 720, 1280 * 720 * 5 // 4]] - np.array([16, 128, 128])) / [219, 224, 224] * 255
    as_bt709 = y + 1.5748 * cr, y - 0.1873 * cb - 0.4681 * cr, y + 1.8556 * cb
    assert np.allclose(as_bt709, (47, 191, 148), atol=2)


def test_on_windows_ffmpeg_is_kept_from_the_consoles_ctrl_c(monkeypatch):
    imageio_ffmpeg.get_ffmpeg_exe()
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x8000000, raising=False)
    monkeypatch.setattr(subprocess, "Popen", popen := mock.Mock())
    encoder(Path("a.mp4"), Path("scratch.mp4"), (2, 2), 25, for_film).close()
    assert popen.call_args.kwargs["creationflags"] == 0x8000200

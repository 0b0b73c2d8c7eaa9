"""Uses the real window for many frames, with reloads, resizes and new worlds, and watches memory. Needs a display.

python benchmarks/soak.py [FRAMES]
"""

import gc
import sys
import tempfile
from collections import Counter
from pathlib import Path

import moderngl
import psutil

import glfw

from ferment.app.loop.application import Application
from ferment.core.simulation.edits import Resize
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology
from ferment.gl.shading.sources import write_copies
from ferment.sources import Options, from_source

HOUR = 60 * 60 * 60  # frames
FRAMES_PER_TURN = 600
REPORTS = 12
KINDS = (moderngl.Texture, moderngl.Framebuffer, moderngl.Program)


def take_turn(app: Application, shaders: Path, turn: int) -> None:
    session = app.session
    with (shaders / "view/glow.frag").open("a") as file:
        file.write(f"// {turn}\n")
    session.starts.open("acorn" if turn % 4 else "fortress")
    session.resize(Resize(Size(90 + turn % 7, 70), Topology.TORUS))
    glfw.set_window_size(app.window._handle, 640 + 10 * (turn % 5), 400)  # small, so that frames are quick
    session.pacer.playing = True
    goal = app.frames + FRAMES_PER_TURN
    while app.frames < goal:
        app.tick()
        app.frame()


def main(frames: int = HOUR) -> None:
    with tempfile.TemporaryDirectory() as folder:
        shaders = Path(folder) / "shaders"
        write_copies(shaders)
        app = Application(from_source(None, Options.parse({"size": 64, "shaders": shaders})))
        turn = 0
        print("| Frames | Reloads | Textures | Framebuffers | Programs | Memory |\n" + "|---" * 6 + "|")
        for report in range(1, REPORTS + 1):
            while app.frames < frames * report / REPORTS:
                take_turn(app, shaders, turn := turn + 1)
            gc.collect()
            held = Counter(type(each) for each in gc.get_objects())
            counts = " | ".join(str(held[kind]) for kind in KINDS)
            memory = psutil.Process().memory_info().rss >> 20
            print(f"| {app.frames:,} | {app.session.shaders.revision} | {counts} | {memory} MiB |", flush=True)
        app.close()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Takes the docs' pictures of the window: xvfb-run -s "-screen 0 1920x1200x24" python -m tests.app.screenshots"""

import os
import tempfile

from PIL import Image

from ferment.app.state.settings import Settings, save_settings
from tests.app.driver import Driver, ReusedWindow
from tests.support import ROOT


def opened(window, source, generation, **options):
    window.close()
    save_settings(Settings(has_clicked=True, has_seen_help=True))
    session = window.open(source, **options)
    session.notices.shown.clear()
    session.pacer.generation_limit = generation
    session.pacer.play(True)
    window.until(lambda: session.simulation.generation == generation and not session.viewpoint.moving)
    session.pacer.play(False)
    window.until_compiled()
    window.process_input()
    window.process_input()


def save(window, name):
    window.move(640, 715)
    window.process_input()
    Image.fromarray(window.screenshot().copy()).save(ROOT / f"docs/images/{name}.png", optimize=True)


def take_all(window):
    opened(window, "brittle", 432)
    save(window, "window")
    opened(window, "brittle", 482)
    window.click("###details")
    save(window, "revolution")
    opened(window, "langtons-loops", 700)
    save(window, "tables")
    opened(window, None, 120, seed=1)
    save(window, "life")
    window.key("ctrl+g")
    save(window, "gallery")
    window.key("Escape", "v")
    window.until(lambda: not window.session.jobs and window.session.sidebar.panel.explorer.candidates)
    for _ in range(150):  # so that its soups have parted ways
        window.app.frame()
    save(window, "explorer")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{kind}_HOME": f"{home}/{kind}" for kind in ("CONFIG", "STATE", "DATA")})
        ReusedWindow()
        take_all(Driver())

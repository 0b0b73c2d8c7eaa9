"""The widget in a real JupyterLab, in a real browser."""

import json
import os
import re
import secrets
import subprocess
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import chromium
from tests.support import running, wait_until

CELLS = [
    'import ferment\nworld = ferment.load("forest-fire", size=(66, 42), seed=1)\nworld.widget(330)',
    'print("growth is", world.parameters["growth"], "and it has run:", world.generation > 5)',
    "world.set(growth=0)\nworld.paint(0, 0, [[0] * 66] * 42)\nworld.step(1000 - world.generation)",
    'print("trees at", world.cells().nonzero()[1].tolist())',
]
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@contextmanager
def jupyter(folder, module="jupyterlab"):
    """Yield the address of a server on this machine, with a place for a page's path."""
    token = secrets.token_hex()
    own = {f"JUPYTER_{name}_DIR": str(folder / f".{name}") for name in ("CONFIG", "DATA", "RUNTIME")}
    options = "--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser", *OFFLINE
    environment = {**os.environ, **own, "JUPYTER_TOKEN": token}
    with running(*options, module=module, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as server:
        wait_until(lambda: list(folder.glob(".RUNTIME/jpserver-*.html")), server)
        yield json.loads(next(folder.glob(".RUNTIME/jpserver-*.json")).read_text())["url"] + "{}?token=" + token


def write_notebook(path, cells):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)


def open_notebook(page, address):
    page.goto(address)
    page.wait_for_function(
        "() => window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )


def run_cell(page, index):
    page.evaluate(
        """(index) => {
            jupyterapp.shell.currentWidget.content.activeCellIndex = index;
            return jupyterapp.commands.execute("notebook:run-cell").then(() => null);
        }""",
        index,
    )


@pytest.mark.slow
def test_play_a_slider_painting_and_other_cells(tmp_path):
    write_notebook(tmp_path / "a.ipynb", CELLS)
    with jupyter(tmp_path) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 1200})
        page.set_default_timeout(90_000)
        open_notebook(page, address.format("lab/tree/a.ipynb"))
        run_cell(page, 0)
        widget, notebook = page.locator(".ferment.live"), page.locator(".jp-Notebook")
        generation = widget.locator("output")
        expect(generation).to_have_text("Generation 0")
        expect(page.get_by_alt_text("The world at generation 0")).to_be_hidden()

        widget.get_by_role("button", name="Play").click()
        widget.get_by_role("slider", name="Growth").fill("700")
        expect(generation).to_have_text(re.compile(r"Generation \d\d"))
        run_cell(page, 1)  # while it plays
        expect(notebook).to_contain_text("growth is 0.07 and it has run: True")
        widget.get_by_role("button", name="Pause").click()
        expect(widget.get_by_role("button", name="Play")).to_be_visible()

        run_cell(page, 2)
        expect(generation).to_have_text("Generation 1,000")
        expect(widget.get_by_role("slider", name="Growth")).to_have_value("0")
        lightning = widget.get_by_role("slider", name="Lightning").input_value()
        widget.get_by_label("Lightning, typed").fill("0")
        page.keyboard.press("Enter")
        expect(widget.get_by_role("slider", name="Lightning")).not_to_have_value(lightning)
        widget.get_by_role("slider", name="Growth").press("ArrowUp")
        expect(widget.get_by_role("slider", name="Growth")).to_have_value("1")
        widget.get_by_label("Drag to").select_option(label="paint: tree")
        widget.locator("img").click(position={"x": 52, "y": 52})
        expect(widget.locator("figcaption").first).to_contain_text("tree 1")
        run_cell(page, 3)
        expect(notebook).to_contain_text("trees at [10]")

        widget.get_by_role("button", name="Step").click()
        expect(page.get_by_alt_text("The world at generation 1,001")).to_be_attached()
        page.evaluate("() => jupyterapp.commands.execute('docmanager:save').then(() => null)")
        wait_until(lambda: "The world at generation 1,001" in (tmp_path / "a.ipynb").read_text())
        (tmp_path / "copy.ipynb").write_text((tmp_path / "a.ipynb").read_text())
        open_notebook(page, address.format("lab/tree/copy.ipynb"))
        expect(page.get_by_alt_text("The world at generation 1,001").filter(visible=True)).to_have_count(1)

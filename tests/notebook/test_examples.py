"""The example notebooks run from top to bottom, and show what they say that they show."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support import ROOT

WIDGET = "application/vnd.jupyter.widget-view+json"
SHOWN = {
    "1-first-look": ["The world at generation 100", "data:image/gif"],
    "2-your-own-model": ["The world at generation 25", "<Batch of 16 worlds"],
    "3-revolution": ["fear_factor 0: 12 revolutions in 12 runs", "<iframe"],
}


def executed(notebook, folder):
    return NotebookClient(notebook, timeout=280, resources={"metadata": {"path": folder}}).execute()


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.ipynb")), ids=lambda path: path.stem)
def test_an_example_runs(path, tmp_path):
    outputs = [each for cell in executed(nbformat.read(path, 4), tmp_path).cells for each in cell.get("outputs", [])]
    assert [each.text for each in outputs if each.get("name") == "stderr" and "Warning" in each.text] == []
    for words in (WIDGET, *SHOWN[path.stem]):
        assert words in str(outputs)


def test_with_no_browser_a_notebook_keeps_the_last_picture_and_no_progress_bar(tmp_path):
    cells = [
        "import ferment\nworld = ferment.life(size=16, seed=1)\nworld.widget(32)",
        "for _ in range(9):\n    world.step()",
        "from ferment.util import progress\nprogress.DELAY = 0\nworld.run(3);",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    client = NotebookClient(notebook, timeout=280, resources={"metadata": {"path": tmp_path}})
    messages, process = [], client.process_message
    client.process_message = lambda message, *rest: messages.append(message["content"]) or process(message, *rest)
    first, _, last = client.execute().cells
    assert first.outputs[1].data["text/plain"] == "The world at generation 12" and "image/png" in first.outputs[1].data
    assert 'Running<progress value="1" max="3"' in str(messages) and "<progress" not in str(last.outputs)

"""What a browser shows: a run as one page, and the parts that the page shares with the notebook's widget.

`facts.py` turns a world's story, legend and plots into JSON, and `parts.js` and `parts.css` draw that. `run_log.py`
collects those facts during a recording, and `page.py` writes them into one file with the film. Users' text reaches the
screen only as `textContent`, and never as markup.
"""

from importlib.resources import files


def web_text(*names: str, package: str = __name__) -> str:
    """Return some of a package's scripts or styles, joined."""
    return "\n".join((files(package) / name).read_text("utf-8") for name in names)

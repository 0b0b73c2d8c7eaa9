"""The docs' examples run, and their tables come from the declarations. To rewrite those: python -m tests.test_docs"""

import re
import shlex
from contextlib import ExitStack, nullcontext
from functools import cache
from pathlib import Path

import pytest

import ferment
from ferment.core.model.fields import COMMON_STATISTICS
from ferment.models import MODELS
from ferment.study.sweep import cluster
from tests.support import ROOT, cli

EXAMPLE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if "```" in page.read_text("utf-8")]
STEP_COUNT = re.compile(r"(--steps |steps?: |generation < )([0-9]+)")
MAX_STEPS = 12


def table(head, rows):
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:], ""])


def allowed(setting):
    if setting.type is str:
        return "text"
    return f"{setting.least} to {setting.most}" + (", whole" if setting.type is int else "")


def statistics_table(statistics):
    return table(("Statistic", "Meaning"), [(f"`{s.name}`", s.help) for s in statistics])


def tables_of(model):
    settings = [(f"`{s.name}`", s.group, s.default, allowed(s), s.help) for s in model.parameters.settings().values()]
    fields = [
        (f"`{f.name}`", f.type, "derived" if f.derived else "{} to {}".format(*f.limits), f.help) for f in model.fields
    ]
    return {
        "Parameter": table(("Parameter", "Group", "Default", "Range", "Meaning"), settings),
        "Field": table(("Field", "Type", "Range", "Meaning"), fields),
        "Statistic": statistics_table(model.statistics),
    }


TABLES = {name: tables_of(model) for name, model in MODELS.items()}
TABLES["python"] = {"Statistic": statistics_table(COMMON_STATISTICS)}


def with_current_tables(name):
    text = (ROOT / f"docs/{name}.md").read_text("utf-8")
    for head, current in TABLES[name].items():
        text, found = re.subn(rf"(?m)^\| {head} \|.*\n(?:\|.*\n)*", current, text)
        assert found == 1, f"docs/{name}.md needs one table that starts with | {head} |"
    return text


@pytest.mark.parametrize("name", TABLES)
def test_the_tables_are_current(name):
    assert (ROOT / f"docs/{name}.md").read_text("utf-8") == with_current_tables(name)


def test_the_readme_shows_a_built_in_model_whole():
    assert (ROOT / "config/models/forest-fire.glsl").read_text("utf-8") in (ROOT / "README.md").read_text("utf-8")


def test_the_source_files_that_the_docs_name_exist():
    text = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    paths = set(re.findall(r"`([a-z_]+/[a-z0-9_/]+\.(?:py|glsl|frag))`", text))
    assert len(paths) > 30
    folders = [ROOT / folder for folder in (".", "src/ferment", "shaders", "tests")]
    assert [path for path in paths if not any((folder / path).exists() for folder in folders)] == []


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", EXAMPLE.sub("", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    links = [
        (page, page.parent / name if name else page, anchor)
        for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", EXAMPLE.sub("", page.read_text("utf-8")))
    ]
    assert len(links) > 200
    broken = [link for link in links if not link[1].exists() or (link[2] and link[2] not in anchors_of(link[1]))]
    assert [f"{page.name}: {target.name}#{anchor}" for page, target, anchor in broken] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*?\]\(docs/(.*?)\)", (ROOT / "README.md").read_text("utf-8"))
    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))


def shortened(example):
    return STEP_COUNT.sub(lambda match: f"{match[1]}{min(int(match[2]), MAX_STEPS)}", example)


def run_commands(example):
    for line in example.splitlines():
        program, *words = shlex.split(line)
        if program == "ferment":
            result = cli(*words)
            assert (result.status, "warning" in result.err) == (0, False), (line, result.err)
        else:  # an install, which CI makes in just these words
            assert line.partition(" && .venv/bin/ferment")[0].removesuffix(" .") in (ROOT / ".ci/run").read_text()


@pytest.fixture
def one_cluster(monkeypatch):
    """A page's sweeps share the local cluster that the first of them starts, as a worker takes seconds to start."""
    start_cluster = cluster._local_cluster
    with ExitStack() as stack:
        started = cache(lambda: stack.enter_context(start_cluster([{}])))
        monkeypatch.setattr(cluster, "_local_cluster", lambda workers: nullcontext(started()))
        yield


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch, one_cluster):
    monkeypatch.chdir(tmp_path)
    for language, example in EXAMPLE.findall(page.read_text("utf-8")):
        if language == "python":
            exec(shortened(example), {})
        elif language == "glsl":  # as the tutorial names it
            Path("waves.glsl").write_text(example, "utf-8")
            assert ferment.load("waves.glsl").run(2)["invalid"].tolist() == [0, 0, 0]
        elif language == "rule":
            Path(f"{example.split()[1]}.rule").write_text(example, "utf-8")  # for the command that follows
        elif language == "yaml" and "source:" in example:
            Path("sweep.yaml").write_text(shortened(example))  # for the command that follows
        elif language == "yaml":
            Path("scenario.yaml").write_text(example)
            assert ferment.load("scenario.yaml").stats()["population"] > 0
        elif language == "sh" and "HOST" not in example:  # test_sweep_cluster.py has a real scheduler
            run_commands(shortened(example))
        else:
            assert language in ("sh", "bat", "text"), "no test knows how to run this example"


if __name__ == "__main__":
    for name in TABLES:
        (ROOT / f"docs/{name}.md").write_text(with_current_tables(name), "utf-8")

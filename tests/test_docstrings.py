"""Every public name has a docstring that names its arguments, and its examples give what they show."""

import dataclasses
import doctest
import inspect
import re

import pytest

import ferment
from ferment.sources import Options

WORLD_OPTIONS = {field.name for field in dataclasses.fields(Options)} - {"values", "known_rule_folders"}
# What each function takes through **options, besides a model's parameters.
KEYWORDS = {
    "life": WORLD_OPTIONS | {"density"},
    "revolution": WORLD_OPTIONS - {"max_size", "rule_folder"},  # it has no open grids and no rule files
    "load": WORLD_OPTIONS,
    "batch": WORLD_OPTIONS,
}
PUBLIC = {name: getattr(ferment, name) for name in ferment.__all__ if name != "__version__"}
PUBLIC |= {
    f"{owner.__name__}.{name}": member
    for owner in (ferment.World, ferment.Batch)
    for name, member in vars(owner).items()
    if not name.startswith("_")
}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_describes_every_argument(name):
    member = PUBLIC[name]
    assert member.__doc__ and not member.__doc__.startswith(f"{name}(")  # which is what a dataclass gets by itself
    if not inspect.isfunction(member):
        return
    arguments = set(inspect.signature(member).parameters) - {"self"} | KEYWORDS.get(name, set())
    if name == "life":
        arguments.remove("options")  # each is listed
    section = re.search(r"(?m)^Args:\n((?:    .*\n?)+)", inspect.getdoc(member))
    described = set(re.findall(r"(?m)^    \**(\w+): \S", section[1])) if section else set()
    assert described == arguments


@pytest.mark.parametrize("name", [name for name, member in PUBLIC.items() if ">>>" in (member.__doc__ or "")])
def test_an_example_gives_what_it_shows(name):
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, {"ferment": ferment}, name, None, None)
    assert doctest.DocTestRunner().run(example).failed == 0

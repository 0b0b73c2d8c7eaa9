"""What a world's SOURCE says about it, for people to read."""

from typing import NamedTuple


class About(NamedTuple):
    title: str = ""  # unless the model's own will do
    description: str = ""
    featured: tuple[str, ...] = ()  # the parameters that its story is about
    rule: str | None = None  # of Life, under which its description and its comments are true

"""How a grid's edges are joined, as one name."""

import re
from typing import Any, ClassVar

from ferment.util.errors import BadSetting, quoted, suggest

AXES = "xy"
NAME = re.compile(r"(torus|klein|tube|strip)-([xy])([-+][0-9]{1,12})?|torus|plane|open|cross-surface|sphere")
# Each kind, with what lies beyond its edges.
KINDS = {
    "torus": "Each edge is joined to the opposite one.",
    "plane": "Beyond the edges is empty space, which never changes.",
    "open": "There are no edges.",
    "klein-x": "A Klein bottle: a torus on which crossing the top or the bottom mirrors x.",
    "klein-y": "A Klein bottle: a torus on which crossing a side mirrors y.",
    "cross-surface": "Opposite edges are joined, and both pairs are mirrored.",
    "sphere": "The top edge is joined to the left one, and the right to the bottom.",
    "torus-x+1": "A shifted torus: crossing the bottom adds to x.",
    "torus-y+1": "A shifted torus: crossing the right side adds to y.",
    "tube-x": "Endless along x, with the top joined to the bottom.",
    "tube-y": "Endless along y, with the sides joined.",
    "strip-x": "Endless along x, with empty space above and below.",
    "strip-y": "Endless along y, with empty space at the sides.",
}
SHORT_NAMES = {
    "klein": "klein-x",
    "klein-bottle": "klein-x",
    "cross": "cross-surface",
    "tube": "tube-x",
    "strip": "strip-x",
}


class Topology(str):
    """How a grid's edges are joined, such as torus, klein-y or torus-x+3. `parse_topology` reads a user's."""

    __slots__ = ()
    TORUS: ClassVar["Topology"]
    PLANE: ClassVar["Topology"]
    OPEN: ClassVar["Topology"]

    @property
    def kind(self) -> str:
        return self.partition("-")[0]

    @property
    def axis(self) -> int:
        """The axis that is mirrored, shifted or endless: 0 for x and 1 for y."""
        return int("-y" in self)

    @property
    def shift(self) -> int:
        return int(self.partition("-")[2][1:] or 0) if self.kind in ("torus", "klein") else 0

    @property
    def is_plain(self) -> bool:
        return self in ("torus", "plane", "open")

    @property
    def is_tube(self) -> bool:
        """Whether it is endless along one axis only. A strip counts."""
        return self.kind in ("tube", "strip")

    @property
    def is_open(self) -> bool:
        """Whether it is endless along any axis."""
        return self == "open" or self.is_tube

    @property
    def has_seams(self) -> bool:
        """Whether edges are joined in another way than a plain torus's."""
        return not self.is_plain and self.kind != "strip"

    @property
    def example(self) -> "Topology":
        """The one among KINDS that differs at most in its shift."""
        return joined(self.kind, self.axis, int(self.kind == "torus")) if self.shift else self

    @property
    def about(self) -> str:
        return KINDS[self.example]


Topology.TORUS = Topology("torus")
Topology.PLANE = Topology("plane")
Topology.OPEN = Topology("open")


def parse_topology(value: Any) -> Topology:
    text = "-".join(str(value).lower().replace("_", " ").split())
    match = NAME.fullmatch(SHORT_NAMES.get(text, text))
    if not match or (match[3] and match[1] not in ("torus", "klein")):
        raise BadSetting(f"unknown topology {quoted(value)}. {suggest(value, KINDS)}", "topology")
    return joined(match[1], AXES.index(match[2]), int(match[3] or 0)) if match[1] else Topology(match[0])


def joined(kind: str, axis: int, shift: int = 0) -> Topology:
    """Return the topology of a kind, an axis and a shift. As in Golly, every shift of a Klein bottle acts as 1."""
    if kind == "torus" and not shift:
        return Topology.TORUS
    name = f"{kind}-{AXES[axis]}"
    if not shift:
        return Topology(name)
    return Topology(f"{name}{1 if kind == 'klein' else shift:+}")

"""The sizes and topologies that a model can run on."""

from dataclasses import dataclass

from ferment.geometry.grid import Size
from ferment.geometry.seams import joinable
from ferment.geometry.topology import Topology
from ferment.util.errors import BadSetting

DEFAULT_SIZE = Size(512, 512)


@dataclass(frozen=True)
class GridLimits:
    default_size: Size = DEFAULT_SIZE
    default_topology: Topology = Topology.TORUS
    smallest_side: int = 1
    size_multiple: int = 1
    topologies: tuple[Topology, ...] = (Topology.TORUS, Topology.PLANE)

    def check(self, title: str, size: Size, topology: Topology) -> None:
        """Refuse a grid that the model of this title cannot run on."""
        if topology.example not in self.topologies:
            raise BadSetting(f"{title} has no {topology} topology. Use {' or '.join(self.topologies)}.", "topology")
        if size != joinable(topology, size):
            cause = "a sphere must be square" if topology == "sphere" else "a Klein bottle's shifted side must be even"
            raise BadSetting(f"size {size}: {cause}. Use {joinable(topology, size)}.", "size")
        if min(size) < self.smallest_side:
            raise BadSetting(f"size {size}: {title} needs sides of at least {self.smallest_side}.", "size")
        if size != self.fitting(size):
            cause = f"{title} needs sides that are multiples of {self.size_multiple}"
            raise BadSetting(f"size {size}: {cause}. Use {self.fitting(size)}.", "size")

    def fitting(self, size: Size) -> Size:
        """The least size that the model can run on, from this one up."""
        sides = (max(side, self.smallest_side) for side in size)
        return Size(*(side + -side % self.size_multiple for side in sides))

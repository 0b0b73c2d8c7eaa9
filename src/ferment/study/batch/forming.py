"""Sorts worlds into the groups that step them fastest.

A new way to step worlds together is a class that meets `WorldGroup`, and a branch in `form_groups`.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import ExitStack, closing
from typing import NamedTuple

from ferment.core.model.base import Capability
from ferment.core.world_spec import WorldSpec
from ferment.formats.snapshot.snapshot import Snapshot
from ferment.gl.shaders import Shaders
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.members import MAX_STEPPED_CELLS, BatchMember, can_join_atlas, pack_world
from ferment.models.life.batch.tiles import Tiles
from ferment.models.life.batch.tiling import MAX_WORLDS
from ferment.sources import final_setup
from ferment.study.batch.engine_group import EngineGroup, can_share_engine, group_key, group_size, saved_spec
from ferment.study.batch.groups import AtlasGroup, SingleWorld, WorldGroup
from ferment.util.errors import OutOfRoom


class Place(NamedTuple):
    """Where one world of a batch is."""

    group: WorldGroup
    number: int  # of the world, in that group


def form_groups(specs: Iterable[WorldSpec], shaders: Shaders) -> list[Place]:
    """Build each world in the fastest kind of group that can run it, and return their places in the order given."""
    places: dict[int, Place] = {}
    packed: dict[int, tuple[BatchMember, Tiles]] = {}  # for the next atlas, by index in `specs`
    sharing: dict[int, WorldSpec] = {}  # for batch engines, likewise

    with ExitStack() as on_failure:

        def add(group: WorldGroup, indices: Iterable[int]) -> None:
            on_failure.callback(group.close)
            places.update((index, Place(group, number)) for number, index in enumerate(indices))

        for index, spec in enumerate(specs):
            if start := pack_for_atlas(spec, shaders):
                packed[index] = start
            elif shared := spec_for_engine(spec, shaders):
                sharing[index] = shared
            else:
                add(SingleWorld(spec.build(shaders)), [index])
            if len(packed) == MAX_WORLDS:
                add(AtlasGroup(BatchAtlas.of(packed.values(), shaders)), packed)
                packed = {}
        if packed:
            add(AtlasGroup(BatchAtlas.of(packed.values(), shaders)), packed)
        for group, indices in engine_groups(sharing, shaders):
            add(group, indices)
        on_failure.pop_all()
    return [places[index] for index in range(len(places))]


def pack_for_atlas(spec: WorldSpec, shaders: Shaders) -> tuple[BatchMember, Tiles] | None:
    """Pack a world's start for an atlas, or return None if it cannot join one or is faster alone.

    The reference engine lays out the cells, which costs no draw.
    """
    if spec.engine != "gpu" or not spec.model.can(Capability.BATCH_ATLAS):
        return None
    if max(spec.setup.size.area, final_setup(spec).size.area) > MAX_STEPPED_CELLS:
        return None
    with closing(spec.on("reference").build(shaders)) as start:
        return pack_world(start) if can_join_atlas(start, MAX_STEPPED_CELLS) else None


def spec_for_engine(spec: WorldSpec, shaders: Shaders) -> WorldSpec | None:
    """Return a world's spec as an `EngineGroup` takes it, or None if it cannot join one or is faster alone."""
    if spec.engine != "gpu" or not can_share_engine(spec.model, final_setup(spec), spec.events, shaders):
        return None
    if any(isinstance(content, Snapshot) for content in spec.contents):  # which has events, and may be resized
        with closing(spec.build(shaders)) as start:
            return saved_spec(start) if EngineGroup.supports(start) else None
    return spec


def engine_groups(specs: dict[int, WorldSpec], shaders: Shaders) -> Iterator[tuple[EngineGroup, list[int]]]:
    """Build the groups of some numbered worlds, one at a time. Yields each with the numbers of its worlds."""
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for index, spec in specs.items():
        alike[group_key(spec)].append(index)
    for left in alike.values():
        spec = specs[left[0]]
        most = group_size(spec.model, spec.setup.size)
        while left:
            groups = -(-len(left) // most)
            indices = left[: -(-len(left) // groups)]
            try:
                group = EngineGroup([specs[index] for index in indices], shaders)
            except OutOfRoom:  # as when tiny worlds have large kernels
                if len(indices) == 1:
                    raise
                most = len(indices) // 2
                continue
            del left[: len(indices)]
            yield group, indices

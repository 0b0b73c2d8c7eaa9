"""A sweep file, checked against its sources and spelt out as runs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from ferment.core.document import Entry
from ferment.core.hash_rng import checked_seed, mix64
from ferment.core.model.conditions import Condition, parse_condition
from ferment.core.search_path import SearchPath, in_full
from ferment.core.simulation.events import Event, Script
from ferment.core.world_spec import WorldSpec
from ferment.formats.documents.events import EventReader
from ferment.formats.documents.sweep import GRID_KEYS, Point, Sample, SweepFile, Value, Values, refuse_misplaced
from ferment.formats.library import built_in_sources
from ferment.formats.snapshot.header import V1_DEFAULT_MAX_SIZE
from ferment.formats.snapshot.snapshot import Snapshot
from ferment.sources import LoadedFile, Options, final_setup, is_text_source, with_events
from ferment.study.digest import events_digest, live_cells_digest, start_digest
from ferment.study.settling.cycles import require_deterministic
from ferment.study.sweep.sampled_points import draw_points
from ferment.util.errors import BadInput, BadSetting, at, quoted, suggest
from ferment.util.paths import as_path, is_file

SEED_BITS = 48  # spreadsheets keep 15 digits
UNDECIDED = "undecided"
LIFESPAN = "lifespan"  # a column of sweeps that run until settled
SETTLED = "settled"  # and the share of their runs that did
REACHED = "reached"  # a column of sweeps with a condition: whether the run met it
OWN_COLUMNS = ("point", "name", "source", "replicate", "steps", "outcome", "error", "runs", "failed")
OWN_PREFIXES = ("final_", "parameter_", "steps_")

Settings = dict[str, Any]


class Run(NamedTuple):
    point: int  # both count from 1
    replicate: int
    seed: int
    options: Settings


@dataclass(frozen=True)
class SweepCase:
    """A point of the sweep file, checked against its source."""

    name: str
    source: LoadedFile
    source_name: str
    options: Settings  # what it lays over the source
    settings: Settings  # every setting, once the options are laid over the source
    own_events: tuple[Event, ...]
    events: tuple[Event, ...]  # with those that its source has still to come
    origin: int  # the generation at which its runs start
    marked_rule: str  # such as LifeHistory, if it asks for marks


class SweepPlan:
    """The cases and the runs of a sweep file. Making one checks the whole file."""

    def __init__(self, file: SweepFile) -> None:
        self.file = file
        self.seed = checked_seed(file.seed)
        self._sources: dict[str, LoadedFile] = {}
        self._last_specs: dict[LoadedFile, WorldSpec] = {}
        self._search_path = SearchPath.of(file.rule_folder).for_document_in(file.path.parent)
        self._events = EventReader(file.path.parent, self._search_path)
        self.source = self._source(file.source)
        points = self._draw(file.sample) if file.sample else file.points
        self.varied = list(dict.fromkeys(name for point in points for name in point.values))
        self.cases = [self._check(point) for point in points]
        self.model = self._last_specs[self.cases[0].source].model
        if not file.sample:  # whose whole numbers may come out equal
            self._refuse_repeats()
        self.condition: Condition | None = None
        if file.until and not file.until_settled:
            self.condition = file.until.read(lambda text: parse_condition(text, self.model))
        elif file.until:
            with at(file.until.place):
                require_deterministic(self.model)

    @property
    def points(self) -> list[Settings]:
        return [{name: case.settings[name] for name in self.varied} for case in self.cases]

    def use_sampled_points(self, points: list[Settings]) -> None:
        """Take the points that a folder holds in place of those drawn, which another seed or scipy would change."""
        assert self.file.sample
        if points != self.points:
            self.cases = [self._check(_sampled_point(self.file.sample, values)) for values in points]

    @property
    def until_names(self) -> tuple[str, ...]:
        """The names that `until` takes for its own columns and shares."""
        if self.file.until_settled:
            return LIFESPAN, SETTLED
        return (REACHED,) if self.condition else ()

    @cached_property
    def has_sources(self) -> bool:
        return any(case.source is not self.source for case in self.cases)

    @cached_property
    def has_names(self) -> bool:
        return any(case.name for case in self.cases)

    def columns_of(self, point: int) -> Settings:
        """Return the columns that identify a point in runs.csv and summary.csv."""
        case = self.cases[point - 1]
        return {
            "point": point,
            **({"name": case.name} if self.has_names else {}),
            **({"source": case.source_name} if self.has_sources else {}),
            **{self.column(name): case.settings[name] for name in self.varied},
        }

    def column(self, name: str) -> str:
        """Return the name of a setting's column.

        It gets a prefix if a model file has taken one of the sweep's names.
        """
        is_taken = name in (*OWN_COLUMNS, *self.until_names) or name.startswith(OWN_PREFIXES)
        return f"parameter_{name}" if is_taken else name

    @property
    def total(self) -> int:
        return len(self.cases) * self.file.replicates

    def run(self, point: int, replicate: int) -> Run:
        """Return one run.

        Its seed depends only on the sweep's seed and these numbers, in this release and later ones.
        """
        seeded_as = 1 if self.file.paired else point
        seed = mix64(mix64(mix64(self.seed) ^ seeded_as) ^ replicate) >> 64 - SEED_BITS
        return Run(point, replicate, seed, self.cases[point - 1].options)

    def runs(self) -> Iterator[Run]:
        """Yield a replicate of every point before the next of any, so that a sweep stopped early is balanced."""
        for replicate in range(1, self.file.replicates + 1):
            for point in range(1, len(self.cases) + 1):
                yield self.run(point, replicate)

    @cached_property
    def numbers(self) -> list[str]:
        """The statistics that have a mean."""
        return [each.name for each in self.model.all_statistics if each.is_number and each.name != "seed"]

    @cached_property
    def starts(self) -> dict[LoadedFile, str]:
        """A checksum of what each source lays on the grid."""
        return {source: start_digest(spec) for source, spec in self._last_specs.items()}

    @cached_property
    def live_cells(self) -> dict[LoadedFile, str]:
        """A checksum of what each source lays on the grid, without its marks."""
        return {source: live_cells_digest(spec) for source, spec in self._last_specs.items()}

    def _source(self, entry: Entry) -> LoadedFile:
        if entry.text not in self._sources:
            self._sources[entry.text] = entry.read(self._read_source)
        return self._sources[entry.text]

    def _read_source(self, name: str) -> LoadedFile:
        if is_text_source(name):
            return LoadedFile(name, self._search_path)
        beside = self.file.path.parent / as_path(name)
        known = not is_file(beside) and (name.lower() in built_in_sources() or "." not in name)
        source = LoadedFile(built_in_sources().get(name.lower(), name) if known else beside, self._search_path)
        if isinstance(source.content, Snapshot) and source.content.data is None:  # workers may not have the file
            source.content = replace(source.content, data=source.path.read_bytes())
        return source

    def _draw(self, sample: Sample) -> list[Point]:
        """Check the ranges against the source's model, and draw the points."""
        file = self.file
        settings = _spec(self.source, file.source, file.fixed)[1].model.parameters.settings()
        for name, ends in sample.ranges.items():
            entry = sample.entries[name]
            if name not in settings:
                raise entry.error(f"unknown parameter {quoted(name)}. {suggest(name, settings)}".rstrip())
            if settings[name].type not in (int, float):
                raise entry.error(f'{name} is no number, so it cannot be sampled. Put it under "set:".')
            for end in ends:
                value = Value(int(end) if end.is_integer() else repr(end), entry)
                _spec(self.source, file.source, file.fixed | {name: value})
        whole = [name for name in sample.ranges if settings[name].type is int]
        return [_sampled_point(sample, values) for values in draw_points(sample, self.seed, whole)]

    def _check(self, point: Point) -> SweepCase:
        entry = point.source or self.file.source
        source = self._source(entry)
        options, spec = _spec(source, entry, self.file.fixed | point.values)
        model = next(iter(self._last_specs.values()), spec).model
        if spec.model != model:
            cause = f"{quoted(entry.text)} runs {spec.model.title}, and the first point runs {model.title}"
            raise entry.error(f"{cause}. A sweep has one model, so that its points can be compared.")
        self._last_specs[source] = spec

        setup = final_setup(spec)
        own_events = self._events.read(point.events, spec.model, setup.parameters) if point.events else []
        spec = with_events(spec, own_events)
        stored = source.content.script.to_come(setup.generation) if isinstance(source.content, Snapshot) else ()
        events = Script(stored).adding(spec.events).events
        last_step = setup.generation + self.file.steps
        if late := [event for event in own_events if event.step > last_step]:
            cause = f"step {late[0].step:,} never comes, as the runs end at step {last_step:,}"
            raise BadInput(f"{late[0].place}: {cause}. Raise steps.")

        max_size = setup.max_size or V1_DEFAULT_MAX_SIZE  # what manifests record when none is chosen
        grid = {"size": str(setup.size), "topology": str(setup.topology), "max_size": max_size}
        settings = grid | setup.parameters.as_dict() | dict(spec.picked)
        given = [*(name for name in GRID_KEYS if getattr(options, name)), *options.values]
        laid_over = {name: settings[name] for name in given}
        if marked_rule := _marked_rule(options, spec):
            laid_over["rule"] = marked_rule
        return SweepCase(
            point.name,
            source,
            entry.text,
            laid_over,
            settings,
            tuple(own_events),
            events,
            setup.generation,
            marked_rule,
        )

    def _refuse_repeats(self) -> None:
        seen = set()
        for point, case in zip(self.file.points, self.cases, strict=True):
            key = (
                tuple(in_full(case.settings).items()),
                case.marked_rule,
                self.has_sources and self.starts[case.source],
                events_digest(case.events),
            )
            if key in seen:
                entry = list(point.values.values())[-1].entry if point.values else point.entry or self.file.source
                label = ", ".join(f"{name} {case.settings[name]}" for name in point.values) or "no changes"
                raise entry.error(f"the point with {label} comes twice. For more runs of it, raise replicates.")
            seen.add(key)


def _sampled_point(sample: Sample, values: Settings) -> Point:
    return Point({name: Value(repr(values[name]), entry) for name, entry in sample.entries.items()})


def _marked_rule(options: Options, spec: WorldSpec) -> str:
    """Return the rule with its History or Super, if the options ask for that. The parameter holds the plain rule."""
    parameters = final_setup(spec).parameters
    if not options.asks_for_marks(spec.model, parameters):
        return ""
    return spec.model.variant(parameters, options.values).pattern_files.header_rule(parameters)


def _spec(source: LoadedFile, entry: Entry, values: Values) -> tuple[Options, WorldSpec]:
    """Return a point's options and spec, checked as far as they can be without building the world."""
    refuse_misplaced(values, source.parameter_names)
    try:
        options = Options.parse({name: value.given for name, value in values.items()})
        spec = source.spec(options)
        setup = final_setup(spec)
        setup.parameters.warn_of_rounding(options.values if isinstance(source.content, Snapshot) else ())
        spec.model.grids.check(spec.model.title, setup.size, setup.topology)
        if setup.topology.is_open:
            spec.model.reach(setup.parameters)
    except BadInput as error:
        faulty = values.get(error.name) if isinstance(error, BadSetting) else None
        raise (faulty.entry if faulty else entry).error(str(error)) from None
    return options, spec

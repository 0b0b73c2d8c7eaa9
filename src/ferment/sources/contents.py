"""What a WorldSpec lays on a new world."""

from dataclasses import dataclass

from ferment.core.model.fields import Array
from ferment.core.simulation.edits import Configure, Paint, PaintField, Resize
from ferment.core.simulation.events import check_events
from ferment.core.simulation.simulation import Simulation
from ferment.formats.documents.amounts import FieldPiece
from ferment.formats.patterns.pattern import Pattern
from ferment.geometry.grid import Mask
from ferment.geometry.size_limits import require_within
from ferment.sources.options import Options
from ferment.util.errors import BadInput, at

PADDING = 512  # empty cells on each side of a pattern that names no bounds, on a fixed grid of no given size
NO_MARKS = "History needs a rule of two states and range 1, without B0"


@dataclass(frozen=True, eq=False)
class PlacedArray:
    cells: Array
    x: int
    y: int
    mask: Mask | None = None

    def lay_on(self, simulation: Simulation) -> None:
        simulation.apply(Paint(self.x, self.y, self.cells, self.mask))


@dataclass(frozen=True, eq=False)
class PlacedField:
    piece: FieldPiece
    x: int
    y: int

    def lay_on(self, simulation: Simulation) -> None:
        values = self.piece.values
        simulation.apply(PaintField(self.x, self.y, self.piece.field, values, None if self.piece.solid else values > 0))


@dataclass(frozen=True, eq=False)
class PlacedPattern:
    pattern: Pattern
    x: int
    y: int

    def lay_on(self, simulation: Simulation) -> None:
        pattern = self.pattern
        with at(pattern.name):
            simulation.writer.reserve(pattern.box.moved(self.x, self.y))
        if simulation.background and simulation.is_open and pattern.true_cells:
            cause = "under this rule empty space comes to life, so the cells need a board. Add #BOARD, or pass --size."
            raise pattern.error(pattern.rule_line, cause)
        true_cells = (
            simulation.background and not simulation.is_open and pattern.holds_true_cells(simulation.parameters)
        )
        if true_cells and not pattern.true_cells:
            cause = "its cells are read as the live ones, as Golly 3 saves them. If Golly 4 or later saved them"
            pattern.warn(
                pattern.rule_line,
                f"{cause}, spell the rule {simulation.model.pattern_files.header_rule(simulation.parameters)}.",
            )
        if true_cells:
            simulation.writer.fill(simulation.grid, 1)  # unlike the background, so dead
        if pattern.with_marks and simulation.model.pattern_field:
            self._lay_marks(pattern.with_marks, simulation)  # the live cells are among them
        else:
            self._lay_cells(pattern, simulation, is_pattern=not true_cells)
            pattern.warn_of_lost_marks(NO_MARKS)

    def _lay_cells(self, pattern: Pattern, simulation: Simulation, *, is_pattern: bool) -> None:
        with at(pattern.name):
            simulation.writer.check_room(pattern.least_pages)
            for part in pattern.parts:
                if simulation.is_open and part.is_scattered:
                    simulation.writer.write_pages(part.paged(self.x, self.y))
                    continue
                for x, y, cells in part.blocks():
                    simulation.apply(Paint(self.x + x, self.y + y, cells, cells > 0, is_pattern=is_pattern))

    def _lay_marks(self, marks: Pattern, simulation: Simulation) -> None:
        box = marks.box.moved(self.x, self.y)
        with at(marks.name):
            require_within(box, None)
        if not simulation.edges.fits(box):
            cause = (
                f"with their marks, these {box.size} cells at ({box.x}, {box.y}) do not fit on a {simulation.edges}."
            )
            raise self.pattern.error(self.pattern.rule_line, f"{cause} Pass a larger --size.")
        if marks.highest_state >= simulation.saved_states:
            cause = f"History has no states above {simulation.saved_states - 1}, so those are read as 1 or 2"
            self.pattern.warn(self.pattern.rule_line, f"{cause}. A Super rule keeps them.")
        self._lay_cells(marks, simulation, is_pattern=False)


@dataclass(frozen=True, eq=False)
class Overrides:
    """What the options change in a world that has just been restored."""

    name: str
    options: Options

    def lay_on(self, simulation: Simulation) -> None:
        options = self.options
        if options.size or options.topology not in (None, simulation.topology):
            topology = options.topology or simulation.topology
            resize = Resize(options.size, topology) if options.size else Resize.onto(topology, simulation, PADDING)
            if resize.crops(simulation):
                raise BadInput(f"{self.name}: its cells do not fit on a {resize.size} grid. Pass a larger --size.")
            simulation.apply(resize)
        if options.values:
            simulation.apply(Configure(options.values))
        check_events(simulation.script.to_come(simulation.generation), simulation.model, simulation.setup)

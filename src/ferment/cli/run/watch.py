"""Draws a run in the terminal, two pixels to a character."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from rich.color import Color
from rich.console import Console, Group
from rich.live import Live
from rich.style import Style
from rich.text import Text

from ferment.cli.terminal import message_console
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Size
from ferment.view.palette import Look
from ferment.view.picture import Canvas

INTERVAL = 1 / 15  # seconds between pictures


def as_text(pixels: np.ndarray, look: Look, *, coloured: bool) -> Text:
    """Turn pixels [y, x, 3] into half blocks. With no colour, the shapes alone tell where the cells are."""
    text = Text(no_wrap=True, overflow="crop")
    lit = np.abs(pixels - 255 * np.array(look.inks()["empty"])).max(axis=2) > 90
    for y in range(0, len(pixels), 2):
        if coloured:
            for upper, lower in zip(pixels[y].tolist(), pixels[y + 1].tolist(), strict=True):
                text.append("▀", Style(color=Color.from_rgb(*upper), bgcolor=Color.from_rgb(*lower)))
        else:
            text.append("".join(" ▀▄█"[shape] for shape in lit[y] + 2 * lit[y + 1]))
        text.append("\n")
    text.rstrip()
    return text


def _picture_size(simulation: Simulation, console: Console) -> Size:
    """Return the largest picture that fits the terminal and, for a fixed grid, has that grid's shape."""
    room = Size(max(8, console.width), 2 * max(4, console.height - 3))
    if simulation.is_open:
        return room
    width, height = simulation.grid.size
    scale = min(room.width / width, room.height / height)
    if scale >= 1:
        scale = int(scale)
    return Size(max(1, round(width * scale)), 2 * max(1, round(height * scale / 2)))


def _status_line(simulation: Simulation) -> str:
    stats = simulation.stats()
    plotted = [name for plot in simulation.model.appearance.plots for name in plot.lines]
    figures = []
    for name in dict.fromkeys(["generation", "population", *plotted]):
        value = stats[name]
        figures.append(f"{name} {value:.3g}" if isinstance(value, float) else f"{name} {value:,}")
    return "  ".join(figures)


class TerminalView:
    """The picture and the statistics that --watch shows."""

    def __init__(self, simulation: Simulation, look: Look, live: Live) -> None:
        self._simulation = simulation
        self._look = look
        self._live = live
        self._canvas: Canvas | None = None
        self._due = 0.0

    def draw_if_due(self) -> None:
        """Draw if it is time to, and never slow the run by much."""
        if (began := time.perf_counter()) >= self._due:
            self.draw()
            self._due += 4 * (time.perf_counter() - began)

    def draw_paced(self) -> None:
        """Wait until the next picture is due, so that the eye can follow, and draw."""
        if self._live.console.is_terminal:
            time.sleep(max(0.0, self._due - time.perf_counter()))
        self.draw()

    def draw(self) -> None:
        self._due = time.perf_counter() + INTERVAL
        console = self._live.console
        simulation = self._simulation
        size = _picture_size(simulation, console)
        if self._canvas is None or self._canvas.size != size:
            self.close()
            self._canvas = Canvas(simulation.shaders, size)
        pixels = np.asarray(self._canvas.picture(simulation, self._look))
        has_colours = console.color_system not in (None, "standard")
        coloured = has_colours and not console.no_color and not console.options.ascii_only
        grid = as_text(pixels, self._look, coloured=coloured)
        if console.options.ascii_only:
            grid.plain = grid.plain.translate(str.maketrans("▀▄█", '",#'))
        self._live.update(Group(grid, Text(_status_line(simulation))), refresh=True)

    def close(self) -> None:
        if self._canvas:
            self._canvas.close()


@contextmanager
def watching(simulation: Simulation, look: Look) -> Iterator[TerminalView]:
    with Live(console=message_console(), auto_refresh=False, redirect_stdout=False) as live:
        view = TerminalView(simulation, look, live)
        try:
            yield view
            view.draw()
        finally:
            view.close()
    if not live.console.is_terminal:
        live.console.line()

"""Draws a run in the terminal, two pixels to a character."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from rich.color import Color
from rich.console import Group
from rich.live import Live
from rich.style import Style
from rich.text import Text

from ferment.cli.terminal import message_console
from ferment.core.grid import Size
from ferment.core.simulation import Simulation
from ferment.view.palette import Look
from ferment.view.picture import Canvas

INTERVAL = 1 / 15  # seconds between pictures


def as_text(pixels: np.ndarray, look: Look, *, coloured: bool) -> Text:
    """Pixels [y, x, 3] as half blocks. With no colour, the shapes alone tell where the cells are."""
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


class Watch:
    def __init__(self, simulation: Simulation, look: Look, live: Live) -> None:
        self._simulation, self._look, self._live = simulation, look, live
        self._canvas: Canvas | None = None
        self._due = 0.0

    def glance(self) -> None:
        """Draw if it is time to, and never slow the run by much."""
        if (began := time.perf_counter()) >= self._due:
            self.draw()
            self._due += 4 * (time.perf_counter() - began)

    def show(self) -> None:
        """Draw, no sooner than the eye can follow."""
        time.sleep(max(0.0, self._due - time.perf_counter()) * self._live.console.is_terminal)
        self.draw()

    def draw(self) -> None:
        self._due = time.perf_counter() + INTERVAL
        console, simulation = self._live.console, self._simulation
        size = Size(max(8, console.width), 2 * max(4, console.height - 3))
        if not simulation.is_open:  # no wider or taller than the grid's shape needs
            scale = min(have / side for have, side in zip(size, simulation.grid.size, strict=True))
            scale = int(scale) or scale
            size = Size(
                max(1, round(simulation.grid.width * scale)), 2 * max(1, round(simulation.grid.height * scale / 2))
            )
        if self._canvas is None or self._canvas.size != size:
            self.close()
            self._canvas = Canvas(simulation.shaders, size)
        pixels = np.asarray(self._canvas.picture(simulation, self._look))
        stats = simulation.stats()
        names = dict.fromkeys(["generation", "population", *(n for plot in simulation.model.plots for n in plot.lines)])
        figures = (f"{name} {stats[name]:{'.3g' if isinstance(stats[name], float) else ','}}" for name in names)
        coloured = bool(console.color_system) and not console.no_color and console.color_system != "standard"
        coloured &= not console.options.ascii_only
        grid = as_text(pixels, self._look, coloured=coloured)
        if console.options.ascii_only:
            grid.plain = grid.plain.translate(str.maketrans("▀▄█", '",#'))
        self._live.update(Group(grid, Text("  ".join(figures))), refresh=True)

    def close(self) -> None:
        if self._canvas:
            self._canvas.close()


@contextmanager
def watching(simulation: Simulation, look: Look) -> Iterator[Watch]:
    with Live(console=message_console(), auto_refresh=False, redirect_stdout=False) as live:
        watch = Watch(simulation, look, live)
        try:
            yield watch
            watch.draw()
        finally:
            watch.close()
    if not live.console.is_terminal:
        live.console.line()

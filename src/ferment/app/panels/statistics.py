"""The right-hand panel: the numbers and the plots."""

import time
from collections.abc import Iterator
from functools import partial

from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.input.selection import Selection
from ferment.app.panels import jobs, plots, run_notes
from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.app.ui.widgets import em
from ferment.core.model.base import Capability
from ferment.study.settling.identify import DEFAULT_STEPS, identify

MIN_PLOT_HEIGHT = 4.6  # in font heights
MAX_PLOT_SHAPE = 0.85  # its height, as a share of its width
# In a run, "Counted" comes and goes only after so many seconds, or the rows below it would jump up and down.
LAG_PATIENCE = 0.7


class StatisticsPanel:
    def __init__(self, actions: Actions) -> None:
        self._actions = actions
        self._shows_lag = False
        self._lag_agreed_at = 0.0  # the last time at which that matched the truth
        self._height_of_rest = 0.0  # all but the main plots, as the last frame had it
        self.scrolls = False  # otherwise the plots give way to a new row, and no scrollbar need flash up

    def draw(self) -> None:
        actions = self._actions
        session = actions.session
        if not session.trace.latest:
            return
        if not self.scrolls:
            imgui.set_scroll_y(0)
        self._figures(session)
        if session.simulation.model.can(Capability.IDENTIFY):
            self._tools(session)
        every = session.simulation.model.appearance.plots
        major, minor = [plot for plot in every if not plot.minor], [plot for plot in every if plot.minor]
        share = (imgui.get_window_height() - self._height_of_rest) // len(major)
        height = max(em(MIN_PLOT_HEIGHT), min(share, MAX_PLOT_SHAPE * imgui.get_content_region_avail().x // 1))
        for plot in major:
            plots.small(actions, plot, height)
        run_notes.differing_runs(session)
        run_notes.events(session)
        shows_minor = bool(minor) and widgets.fold("More plots")
        self._height_of_rest = imgui.get_cursor_pos_y() + imgui.get_style().window_padding.y - height * len(major)
        self.scrolls = shows_minor or share < height
        for plot in minor if shows_minor else ():
            plots.small(actions, plot, height)

    def _figures(self, session: Session) -> None:
        simulation = session.simulation
        stats = session.trace.latest
        _figure("Generation", f"{simulation.generation:,}")
        now = time.perf_counter()
        lags = stats["generation"] != simulation.generation
        if lags == self._shows_lag or not session.pacer.playing or now - self._lag_agreed_at > LAG_PATIENCE:
            self._shows_lag, self._lag_agreed_at = lags, now
        if self._shows_lag:
            _figure("Counted", f"at {stats['generation']:,}")
            widgets.tooltip("The generation that the figures below describe. They lag so as not to slow a fast run.")
        if simulation.states:
            _figure("Population", f"{stats['population']:,}")
            if not simulation.is_open and simulation.model.background(simulation.parameters, 1):
                _figure("Unlike space", f"{simulation.counts.unlike_space(stats):,}")
                widgets.tooltip("The cells that differ from empty space, which under B0 turns on. Golly counts these.")
            _figure("Density", f"{100 * stats['density']:.4g}%")
        if stats.get("invalid"):
            _figure("Invalid cells", f"{stats['invalid']:,}")
        if caveat := simulation.model.outcomes.caveat(stats):
            widgets.text(caveat, "faint")

    def _tools(self, session: Session) -> None:
        selection = self._actions.editor.selection
        subject = "the selection on its own" if selection.part else "a copy"
        tip = f"Runs {subject} for up to {DEFAULT_STEPS:,} generations, to see what it is."
        jobs.button(session, "identify", "Identify", tip, partial(_identify, selection), widgets.equal_width(2))
        imgui.same_line()
        if widgets.button("Census", "Counts the blocks, gliders and other objects, and finds them (K).", -0.001):
            session.sidebar.show("census")


def _identify(selection: Selection, session: Session) -> Iterator[object]:
    is_part = selection.part is not None
    with selection.as_world() as world:
        identity = yield from identify(world, DEFAULT_STEPS)
    answer = f"The selection: {identity}" if is_part else str(identity)
    if identity.kind == "unsettled":
        answer += f" It did not repeat as a whole within {DEFAULT_STEPS:,} generations."
        answer += "" if is_part else " To identify one object, select it."
    session.notices.post(answer, "result", "identify")


def _figure(name: str, value: str) -> None:
    imgui.text_disabled(name)
    widgets.align_right(value)
    imgui.text_unformatted(value)

"""The right-hand panel: the numbers, the plots and the legend."""

from collections.abc import Iterator

from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.panels import jobs, plots, shown_field, story
from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.core.model.base import Capability
from ferment.study.settling.identify import DEFAULT_STEPS, identify


def draw(actions: Actions) -> None:
    session = actions.session
    simulation = session.simulation
    stats = session.trace.latest
    if not stats:
        return
    _figure("Generation", f"{simulation.generation:,}")
    late = stats["generation"] != simulation.generation
    _figure("Counted", f"at {stats['generation']:,}" if late else "now", faint=True)
    widgets.tooltip("The generation that the figures below describe. They lag so as not to slow a fast run.")
    if simulation.states:
        _figure("Population", f"{stats['population']:,}")
        if not simulation.is_open and simulation.model.background(simulation.parameters, 1):
            _figure("Unlike space", f"{simulation.counts.unlike_space(stats):,}")
            widgets.tooltip("The cells that differ from empty space, which under B0 turns on. Golly counts these.")
        _figure("Density", f"{100 * stats['density']:.4g}%")
    if stats.get("invalid"):
        _figure("Invalid cells", f"{stats['invalid']:,}")
    if verdict := simulation.model.outcomes.verdict(stats):
        widgets.text(verdict, "accent" if stats["outcome"] else "faint")
    if caveat := simulation.model.outcomes.caveat(stats):
        widgets.text(caveat, "faint")
    if simulation.model.can(Capability.IDENTIFY):
        tip = f"Runs a copy for up to {DEFAULT_STEPS:,} generations, to see if it dies, stands, oscillates or travels."
        jobs.button(session, "identify", "Identify", tip, _identify, widgets.equal_width(2))
        imgui.same_line()
        if widgets.button("Census", "Counts the blocks, gliders and other objects, and finds them (K).", -0.001):
            session.sidebar.show("census")
    minor = [plot for plot in simulation.model.appearance.plots if plot.minor]
    major = [plot for plot in simulation.model.appearance.plots if not plot.minor]
    for plot in major:
        plots.small(actions, plot, widgets.em(6.5 if len(major) < 3 else 5))
    story.differing_runs(session)
    story.events(session)
    shown_field.draw(session)
    if minor and imgui.collapsing_header("More plots"):
        for plot in minor:
            plots.small(actions, plot, widgets.em(6.5))


def _identify(session: Session) -> Iterator[object]:
    identity = yield from identify(session.simulation, DEFAULT_STEPS)
    answer = str(identity)
    if identity.kind == "unsettled":
        answer += f" The world did not repeat as a whole within {DEFAULT_STEPS:,} generations."
    session.notices.post(answer, "result", "identify")


def _figure(name: str, value: str, *, faint: bool = False) -> None:
    imgui.text_disabled(name)
    widgets.align_right(value)
    if faint:
        imgui.text_disabled(value)
    else:
        imgui.text_unformatted(value)

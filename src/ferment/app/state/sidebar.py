"""The right-hand side of the window, where a side panel may stand in place of the statistics."""

from abc import ABC, abstractmethod

from ferment.app.undo.timeline import Timeline
from ferment.core.model.base import Capability
from ferment.geometry.grid import Box
from ferment.util.errors import BadInput


class SidePanel(ABC):
    """A tool that the user opens beside the grid. Each is listed in panels/registry.py."""

    needs: Capability | None = None  # of the running model
    width: float  # in font heights. The user can drag it

    @abstractmethod
    def draw(self) -> None:
        """Build its widgets for this frame, and act on them."""

    def on_open(self) -> None:  # noqa: B027 (a panel need not override it)
        """Prepare for being shown."""

    def on_close(self) -> None:  # noqa: B027
        """Stop its jobs, and release what it holds."""

    @property
    def animating(self) -> bool:
        """Whether it needs frames even while the world is paused."""
        return False

    @property
    def highlighted(self) -> Box | None:
        """The cells that it wants outlined on the grid."""
        return None


class Sidebar:
    """Which side panel is open, if any."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.panels: dict[str, SidePanel] = {}  # by name. The overlay fills it from the registry
        self.shown: str | None = None

    @property
    def panel(self) -> SidePanel | None:
        return self.panels[self.shown] if self.shown else None

    def show(self, name: str | None) -> None:
        """Open a panel in place of any other, or with None go back to the statistics."""
        if name and not self._suits_model(self.panels[name]):
            raise BadInput(f"The {name} does not work with this model.")
        if self.panel:
            self.panel.on_close()
        self.shown = name
        if self.panel:
            self.panel.on_open()

    def toggle(self, name: str) -> None:
        self.show(None if self.shown == name else name)

    def follow_world(self) -> None:
        """Close the open panel if the running model has changed to one that it cannot work with."""
        if self.panel and not self._suits_model(self.panel):
            self.show(None)

    def _suits_model(self, panel: SidePanel) -> bool:
        return panel.needs is None or self._timeline.simulation.model.can(panel.needs)

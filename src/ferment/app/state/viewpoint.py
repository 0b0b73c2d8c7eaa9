"""Where the camera points, and when it is aimed afresh."""

from ferment.app.history.timeline import Timeline
from ferment.core.grid import Size
from ferment.view.camera import Camera

SOUP_ZOOM = 4  # a soup whose cells would be too small to see opens this close
PATTERN_ZOOM = 16  # and a pattern at most this close


class Viewpoint:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.camera = Camera(Size(1, 1))
        self.scale = 1.0  # the display's
        self._aimed_at: object = None
        self._refit = False

    def aim(self, view: Size) -> None:
        """Tell the camera its size, and point it at the world if that has another model or grid than before."""
        resized = view != self.camera.view
        self.camera.view = view
        if resized and self._refit:
            self._refit = False
            self.fit()
        if self._aimed_at != self._scene():
            self._aimed_at = self._scene()
            self._first_look()
        self.camera.stay_near(self._timeline.simulation.edges)

    def aim_afresh(self) -> None:
        self._aimed_at = None

    def keep_whole(self) -> None:
        """The view is about to change its size. If all of the grid is in it, it stays so."""
        simulation = self._timeline.simulation
        self._refit = not simulation.is_open and self.camera.visible.holds(simulation.grid)

    def follow_cells(self, dx: int, dy: int) -> None:
        """They have moved to a new grid, and should stay where they are on the screen."""
        self.camera.x += dx
        self.camera.y += dy
        self._aimed_at = self._aimed_at and self._scene()

    def fit(self) -> None:
        if self._timeline.simulation.is_open:
            self.fit_cells()
        else:
            self.camera.fit(self._timeline.simulation.grid, whole_pixels=True)

    def fit_cells(self) -> None:
        simulation = self._timeline.simulation
        cells = simulation.extent
        box = simulation.grid if cells.empty else cells.grown(2 + max(cells.size) // 8)
        self.camera.fit(box, PATTERN_ZOOM * self.scale, whole_pixels=True)

    def _first_look(self) -> None:
        if not self._timeline.chapter.recipe.random:
            self.fit_cells()
            return
        self.fit()
        if self.camera.zoom < SOUP_ZOOM / 2 * self.scale:
            self.camera.zoom = round(SOUP_ZOOM * self.scale)

    def _scene(self) -> object:
        simulation = self._timeline.simulation
        return type(simulation.model), None if simulation.is_open else simulation.grid

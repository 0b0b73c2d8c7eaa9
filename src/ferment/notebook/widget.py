"""The widget as Jupyter sees it."""

import base64
import io
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import traitlets
from anywidget import AnyWidget
from IPython.display import DisplayHandle, display
from PIL.Image import Image

from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Size
from ferment.gl.context import exclusive
from ferment.notebook.player import Player
from ferment.util.errors import FermentError, FermentWarning, printable
from ferment.util.progress import notebook_shell
from ferment.view.palette import Look
from ferment.view.picture import as_png
from ferment.view.web import web_text

JPEG_QUALITY = 88
STILL_INTERVAL = 3.0  # seconds between two still pictures, while the world keeps changing
MIN_IDLE_SECONDS = 0.2  # between two pictures of a script's changes
IDLE_FACTOR = 9  # and as many times as a picture took, so that watching slows a script by a tenth at most

Listener = Callable[["WorldWidget"], None]


class WorldWidget(AnyWidget):
    """A live world. Make one with `World.widget`."""

    _esm = web_text("parts.js") + web_text("widget.js", package="ferment.notebook")
    _css = web_text("parts.css") + web_text("widget.css", package="ferment.notebook")

    _picture = traitlets.Bytes().tag(sync=True)  # a JPEG while it plays, and otherwise a PNG
    _controls = traitlets.Dict().tag(sync=True)
    _status = traitlets.Dict().tag(sync=True)
    _playing = traitlets.Bool().tag(sync=True)
    _problem = traitlets.Unicode().tag(sync=True)
    _still_class = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, simulation: Callable[[], Simulation], size: Size, look: Look, on_edit: Listener, on_close: Listener
    ) -> None:
        """`on_edit` is called when its controls may have changed the world."""
        self._player: Player | None = None
        player = Player(simulation, size, look)
        super().__init__()
        self._player = player
        self._on_edit, self._on_close = on_edit, on_close
        self._still_class = f"ferment-still-{self.model_id}"
        self._still: DisplayHandle | None = None
        self._image: Image | None = None  # the latest picture
        self._still_image: Image | None = None
        self._drawn: object = None
        self._idle_until = self._still_due = 0.0
        self._has_called = False  # whether the browser has been asked for a request since the last one
        self._refresh(player)
        self.on_msg(self._on_request)
        if shell := notebook_shell():
            shell.events.register("post_run_cell", self._after_cell)

    def __repr__(self) -> str:
        return "A live world, while this notebook's kernel runs."

    def on_change(self) -> None:
        """Show a change that was made elsewhere: at once if it is time to, and otherwise at the browser's request."""
        began = time.perf_counter()
        if self._player and began >= self._idle_until:
            with self._reporting(self._player):
                self._refresh(self._player)
            ended = time.perf_counter()
            self._idle_until = ended + max(MIN_IDLE_SECONDS, IDLE_FACTOR * (ended - began))
        if not self._has_called:
            self._has_called = True
            self.send({"changed": True})

    def close(self) -> None:
        """Remove the widget, and leave its last picture. The world stays open."""
        if player := self._player:
            self._player = None
            self._on_close(self)
            exclusive(player.close)()
            if shell := notebook_shell():
                with suppress(ValueError):  # if making the widget failed
                    shell.events.unregister("post_run_cell", self._after_cell)
        super().close()

    def _ipython_display_(self) -> None:
        """Show the widget and, below it, a still picture. A live widget hides that, and a saved notebook keeps it."""
        if bundle := self._repr_mimebundle_():
            display(bundle[0], raw=True, metadata=bundle[1])
        self._still = self._still or DisplayHandle()
        self._still.display(self._still_bundle(), raw=True)

    @exclusive
    def _on_request(self, widget: object, request: dict[str, Any], buffers: object) -> None:
        if not (player := self._player):
            return
        self._has_called = False
        may_edit = bool(request["actions"]) or player.playing
        try:
            if request["actions"]:
                self._problem = ""
            for name, *arguments in request["actions"]:
                if name in Player.ACTIONS:
                    with self._reporting(player, pauses=False):  # so that a mistyped rule does not stop the world
                        getattr(player, name)(*arguments)
            with self._reporting(player):
                player.advance()
            with self._reporting(player):
                self._refresh(player)
            self._update_still(at_once=request["resting"])
            if may_edit:
                self._on_edit(self)
        finally:  # the browser waits for this
            self.send({"answers": request["id"], "wait": player.seconds_to_next_step})

    @exclusive
    def _after_cell(self, result: object) -> None:
        if player := self._player:
            with suppress(FermentError), warnings.catch_warnings(action="ignore", category=FermentWarning):
                self._refresh(player)
            self._update_still(at_once=True)

    def _refresh(self, player: Player) -> None:
        with self.hold_sync():
            self._playing = player.playing
            self._controls = player.controls()
            if (player.subject, player.playing) == self._drawn:
                return
            self._status = player.status()
            self._image = player.picture()
            self._drawn = player.subject, player.playing
            # A JPEG is several times as quick to make and to send, and a PNG is exact.
            data = io.BytesIO()
            if player.playing:
                self._image.save(data, "JPEG", quality=JPEG_QUALITY, subsampling=0)
            else:
                self._image.save(data, "PNG", compress_level=1)
            self._picture = data.getvalue()

    def _update_still(self, *, at_once: bool) -> None:
        if self._still and self._image is not self._still_image and (at_once or time.perf_counter() >= self._still_due):
            self._still.update(self._still_bundle(), raw=True)

    def _still_bundle(self) -> dict[str, str]:
        assert self._image
        self._still_image, self._still_due = self._image, time.perf_counter() + STILL_INTERVAL
        data = base64.b64encode(as_png(self._image)).decode()
        words = f"The world at generation {int(self._status['generation']):,}"
        # Only HTML can carry the class by which the widget hides it. Viewers that show no HTML take the PNG.
        tag = f'<img class="{self._still_class}" alt="{words}" src="data:image/png;base64,{data}">'
        return {"text/html": tag, "image/png": data, "text/plain": words}

    @contextmanager
    def _reporting(self, player: Player, *, pauses: bool = True) -> Iterator[None]:
        """Show an error or a warning in the widget, as no cell is running that could show it."""
        with warnings.catch_warnings(record=True, action="always", category=FermentWarning) as caught:
            try:
                yield
            except FermentError as error:
                self._problem = printable(str(error))
                self._playing = player.playing = player.playing and not pauses
        for warning in caught:
            self._problem = printable(str(warning.message))

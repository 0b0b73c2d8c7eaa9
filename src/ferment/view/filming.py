"""How a recording is made, in the window or without one."""

from dataclasses import dataclass

from ferment.core.grid import Size
from ferment.view.recorder import USUAL_FPS


@dataclass(frozen=True)
class Filming:
    size: Size
    fps: int = USUAL_FPS
    caption: bool = False  # whether its pictures carry the generation and the legend

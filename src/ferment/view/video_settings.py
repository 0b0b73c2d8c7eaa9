"""How a recording is made, in the window or without one."""

from dataclasses import dataclass

from ferment.geometry.grid import Size

DEFAULT_FPS = 25


@dataclass(frozen=True)
class VideoSettings:
    size: Size
    fps: int = DEFAULT_FPS
    caption: bool = False  # whether its pictures carry the generation and the legend

"""A Shadertoy buffer as a model: recognising one, and what its header may leave out."""

import re

from ferment.core.document import Entry
from ferment.core.model.fields import Field
from ferment.core.model.parameters import Form, Setting
from ferment.geometry.grid import Size
from ferment.models.cellwise.header.header import Header, Phase
from ferment.models.cellwise.language.tokens import COMMENT

MAIN_IMAGE = "mainImage"
MOUSE = "iMouse"
SIZE = Size(480, 270)
SIZE_ON_CARD = Size(1280, 720)
FRAMES_A_SECOND = 60


def has_main_image(code: str) -> bool:
    """Or one of Shadertoy's other entry points, so that its file is refused by name."""
    return bool(re.search(r"\bmain(Image|Sound|Cubemap|VR)\b", COMMENT.sub(" ", code)))


def is_buffer(code: str) -> bool:
    """For code below a header. An ordinary model may call a mainImage of its own from `update`."""
    return has_main_image(code) and not re.search(r"\bupdate\s*\([^()]*\bCell\b", COMMENT.sub(" ", code))


def complete(header: Header, code: str, document: Entry) -> None:
    header.phases = (Phase(MAIN_IMAGE, MAIN_IMAGE),)
    header.speed = header.speed or FRAMES_A_SECOND
    if not header.size and header.size_multiple == 1:
        header.size, header.size_on_card = SIZE, header.size_on_card or SIZE_ON_CARD
    if not header.fields:
        header.declare("state", document)
        header.fields = (Field("state", "float32", length=4, is_vector=True),)
    if MOUSE not in header.declared and re.search(rf"\b{MOUSE}\b", COMMENT.sub(" ", code)):
        header.declare(MOUSE, document)
        header.settings[MOUSE] = Setting(MOUSE, str, "0,0,0,0", "", "", None, None, False, Form.MOUSE)

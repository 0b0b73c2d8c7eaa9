"""How a cell's fields lie in words, four to a texture, and the GLSL that is generated to say so."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.core.fields import Field, Fields
from ferment.gl.sources import StandIn

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel


class Storage(NamedTuple):
    dtype: str  # in the texture
    glsl: str
    from_words: str
    to_words: str


TYPES = {
    "uint8": Storage("<u4", "int", "int({})", "uint({} & 255)"),
    "int32": Storage("<i4", "int", "int({})", "uint({})"),
    "float32": Storage("<f4", "float", "uintBitsToFloat({})", "floatBitsToUint({})"),
    "int64": Storage("<i8", "uvec2", "uvec2({})", "{0}.x, {0}.y"),  # the low word and the high, as in lib/wide.glsl
}


COUNTER = """\
int count_by_{name}({type} wanted, int radius) {{
    int found = 0;
    for (int dy = -radius; dy <= radius; dy++) {{
        for (int dx = -radius; dx <= radius; dx++) found += int(inside(dx, dy) && at(dx, dy).{name} == wanted);
    }}
    return found - int(at(0, 0).{name} == wanted);
}}"""


def word_ranges(fields: Sequence[Field]) -> dict[Field, range]:
    ranges = {}
    first = 0
    for field in fields:
        ranges[field] = range(first, first + np.dtype(TYPES[field.type].dtype).itemsize // 4)
        first = ranges[field].stop
    return ranges


def layer_count(fields: Sequence[Field]) -> int:
    return -(-word_ranges(fields)[fields[-1]].stop // 4)


def pack(fields: Sequence[Field], arrays: Fields, words: NDArray[np.uint32]) -> None:
    """Into `words` [y, x, word]. Those of a field that has no array stay as they are."""
    for field, own in word_ranges(fields).items():
        if field.name in arrays:
            stored = np.ascontiguousarray(arrays[field.name][..., None], TYPES[field.type].dtype)
            words[..., own.start : own.stop] = stored.view("<u4")


def unpack(fields: Sequence[Field], words: NDArray[np.uint32], names: Sequence[str]) -> Fields:
    return {
        field.name: words[..., own.start : own.stop].copy().view(TYPES[field.type].dtype)[..., 0].astype(field.dtype)
        for field, own in word_ranges(fields).items()
        if field.name in names
    }


def has_function(code: str, name: str) -> bool:
    without_comments = re.sub(r"(?s)/\*.*?\*/|//[^\n]*", " ", code)
    return bool(re.search(rf"\b(void|vec3)\s+{name}\s*\(", without_comments))


def includes(model: "CellModel") -> dict[str, StandIn]:
    """What takes the place of the example in shaders/cellwise/."""
    return {
        "cellwise/cell.glsl": StandIn(f"{model.title}'s fields", _cell(model.stored)),
        "cellwise/names.glsl": StandIn(f"{model.title}'s names", _names(model)),
        "cellwise/code.glsl": StandIn(f"{model.title}'s code", model.code),
    }


def _cell(fields: Sequence[Field]) -> str:
    layers = range(layer_count(fields))
    members = " ".join(f"{TYPES[field.type].glsl} {field.name};" for field in fields)
    unpacked = ", ".join(
        TYPES[field.type].from_words.format(", ".join(f"words[{n // 4}][{n % 4}]" for n in own))
        for field, own in word_ranges(fields).items()
    )
    packed = ", ".join(TYPES[field.type].to_words.format(f"me.{field.name}") for field in fields).split(", ")
    packed += ["0u"] * (4 * len(layers) - len(packed))
    texels = ", ".join(f"uvec4({', '.join(packed[4 * n : 4 * n + 4])})" for n in layers)
    fetches = ", ".join(f"texelFetch(layer{n}, p, 0) * uint(there)" for n in layers)
    return f"""\
struct Cell {{ {members} }};
const int CELL_LAYERS = {len(layers)};
uniform usampler2D {", ".join(f"layer{n}" for n in layers)};

float first_field(Cell me) {{ return float(me.{fields[0].name}); }}
uvec4[CELL_LAYERS] pack_cell(Cell me) {{ return uvec4[CELL_LAYERS]({texels}); }}

Cell fetch_cell(ivec2 p, bool there) {{
    uvec4 words[CELL_LAYERS] = uvec4[CELL_LAYERS]({fetches});
    return Cell({unpacked});
}}
"""


def _names(model: "CellModel") -> str:
    """Macros that come after all of Ferment's own code, so that a model's names cannot clash with any there."""
    lines = [COUNTER.format(name=field.name, type=TYPES[field.type].glsl) for field in model.stored]
    for name in model.parameters.settings():
        lines += [f"uniform {model.parameters.glsl_type(name)} parameter_{name};", f"#define {name} parameter_{name}"]
    lines += [f"#define {state.upper()} {n}" for field in model.stored for n, state in enumerate(field.states)]
    return "\n".join(lines) + "\n"

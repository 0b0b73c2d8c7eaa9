"""What Shadertoy gives to a buffer's code, as the analysis needs to know it. shaders/cellwise/shadertoy.glsl has it."""

import re

from ferment.models.cellwise.language.analysis import AnalysedCode
from ferment.models.cellwise.language.environment import Helper
from ferment.models.cellwise.language.syntax import NodeKind, Variable, expressions_in
from ferment.models.cellwise.language.types import FLOAT, INT, NAMED, Struct, Type

CHANNEL = Type("struct", struct=Struct("Channel", {}))  # what stands for a sampler2D
VARIABLES = {
    **{"iResolution": NAMED["vec3"], "iChannelResolution": NAMED["vec3"].array(4), "iChannel0": CHANNEL},
    **{"iFrame": INT, "iTime": FLOAT, "iTimeDelta": FLOAT, "iFrameRate": FLOAT, "gl_FragCoord": NAMED["vec4"]},
}
READERS = ("texture", "textureLod", "textureOffset", "textureLodOffset", "texelFetch", "texelFetchOffset")
SPELLINGS = {"gl_FragCoord": "FRAG_COORD", "dFdy": "-dFdy"} | {
    name: f"channel_{name}" for name in (*READERS, "textureSize")
}
MISSING = {
    r"iChannel[123]": (
        "is another buffer or channel, and a model has only iChannel0: its own output a step ago. "
        'For a picture, name it under "inputs:" in a header, and call it as in photo(uv)'
    ),
    r"iDate|iChannelTime|iSampleRate": "comes from a clock or a sound, which a model does not have",
    r"texture(Proj|Grad)\w*": "is not there for a model. Use texture or texelFetch",
}
FROM_MACRO = """\
void main_image_macro(out vec4 fragColor, in vec2 fragCoord) { mainImage(fragColor, fragCoord); }
#undef mainImage
void mainImage(out vec4 fragColor, in vec2 fragCoord) { main_image_macro(fragColor, fragCoord); }
"""
OWN_NAMES = r"i(Resolution|Time\w*|Frame\w*|Mouse|Channel\w+|Date|SampleRate)"
OTHER_ENTRIES = ("mainSound", "mainCubemap", "mainVR")


def with_main_image(code: str) -> str:
    """Return the code with a function mainImage, if it has only a macro of that name, as short shaders often do."""
    if not re.search(r"(?m)^[ \t]*#[ \t]*define[ \t]+mainImage\(", code):
        return code
    return f"{code.rstrip()}\n{FROM_MACRO}"


def names() -> dict[str, Variable | Type]:
    return {"sampler2D": CHANNEL} | {name: Variable(name, 0, None, None, 0, kind) for name, kind in VARIABLES.items()}


def helpers(look: int) -> dict[str, Helper]:
    """`look` is the cost of reading one cell."""
    readers = {name: Helper(NAMED["vec4"], 2, look if "Fetch" in name else 4 * look + 20) for name in READERS}
    return readers | {"textureSize": Helper(NAMED["ivec2"], 2, 1), "dFdy": Helper(None, 1, 6)}


def refuse_missing(program: AnalysedCode) -> None:
    """Name the first thing that Shadertoy has and a model does not."""
    for name in OTHER_ENTRIES:
        if name in program.functions and "mainImage" not in program.functions:
            raise program.error(
                program.functions[name][0].at, f"Shadertoy's {name} cannot run here. Only mainImage can."
            )
    for declaration in program.globals:
        pasted = [each for each in declaration.variables if re.fullmatch(OWN_NAMES, each.name)]
        if pasted and "uniform" in declaration.specifier.qualifiers:
            raise program.error(pasted[0].at, f"{pasted[0].name} is given, and needs no declaration. Remove this line.")
    for part in expressions_in(*program.parts):
        levels = part.operands[2:3] if part in program.helper_calls and re.search("Lod|Fetch", part.text) else []
        if any(level.value is not None and level.value.any() for level in levels):
            raise program.error(part.at, f"iChannel0 has no mipmaps, so the level in {part.text} must be 0.")
        if part.kind in (NodeKind.NAME, NodeKind.CALL) and not part.variable and not part.callees:
            for pattern, cause in MISSING.items():
                if re.fullmatch(pattern, part.text):
                    raise program.error(part.at, f"Shadertoy's {part.text} {cause}.")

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
SPELLINGS = {"gl_FragCoord": "FRAG_COORD"} | {name: f"channel_{name}" for name in (*READERS, "textureSize")}
MISSING = {
    r"iChannel[123]": "is another buffer or channel, and a model has only iChannel0: its own output a step ago",
    r"iDate|iChannelTime|iSampleRate": "comes from a clock or a sound, which a model does not have",
    r"texture(Proj|Grad)\w*": "is not there for a model. Use texture or texelFetch",
}
OTHER_ENTRIES = ("mainSound", "mainCubemap", "mainVR")


def names() -> dict[str, Variable | Type]:
    return {"sampler2D": CHANNEL} | {name: Variable(name, 0, None, None, 0, kind) for name, kind in VARIABLES.items()}


def helpers(look: int) -> dict[str, Helper]:
    """`look` is the cost of reading one cell."""
    readers = {name: Helper(NAMED["vec4"], 2, look if "Fetch" in name else 4 * look + 20) for name in READERS}
    return readers | {"textureSize": Helper(NAMED["ivec2"], 2, 1)}


def refuse_missing(program: AnalysedCode) -> None:
    """Name the first thing that Shadertoy has and a model does not."""
    for name in OTHER_ENTRIES:
        if name in program.functions and "mainImage" not in program.functions:
            raise program.error(
                program.functions[name][0].at, f"Shadertoy's {name} cannot run here. Only mainImage can."
            )
    for part in expressions_in(*program.parts):
        if part.kind in (NodeKind.NAME, NodeKind.CALL) and not part.variable and not part.callees:
            for pattern, cause in MISSING.items():
                if re.fullmatch(pattern, part.text):
                    raise program.error(part.at, f"Shadertoy's {part.text} {cause}.")

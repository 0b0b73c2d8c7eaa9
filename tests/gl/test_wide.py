import numpy as np

from ferment.geometry.grid import Size
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target

SHADER = """#version 330 core
#include "lib/wide.glsl"
uniform usampler2D numbers;
out uvec4 results;
void main() {
    uvec4 n = texelFetch(numbers, ivec2(gl_FragCoord.xy), 0);
    uvec2 product = wide_product(n.x, n.y);
    results = uvec4(product, wide_quotient(product, n.z), wide_less(product, wide_product(n.z, n.w)));
}
"""


def test_wide_arithmetic_equals_pythons(shader_copies):
    (shader_copies / "lib/trial.frag").write_text(SHADER)
    random = np.random.default_rng(1)
    numbers = random.integers(0, 2**32, (9, 111, 4), np.uint32) >> random.integers(0, 32, (9, 111, 4), np.uint32)
    numbers[0] = random.choice([0, 1, 2**16 - 1, 2**16, 2**31, 2**32 - 1], (111, 4))
    numbers[..., 2] = np.maximum(np.maximum(numbers[..., 2], numbers[..., 1]), 1)  # so that the quotient fits
    source, target = Target(Size(111, 9)), Target(Size(111, 9))
    source.write(0, 0, numbers)
    Shaders(shader_copies).draw("lib/trial.frag", target.framebuffer, target.box, {"numbers": source.texture})
    expected = [
        [a * b % 2**32, a * b >> 32, a * b // c, a * b < c * d] for a, b, c, d in numbers.reshape(-1, 4).tolist()
    ]
    assert target.read().reshape(-1, 4).tolist() == expected

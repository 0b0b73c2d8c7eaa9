"""New textures hold zeros on llvmpipe, and rubbish on a card. The tests run with rubbish."""

import moderngl
import numpy as np

RUBBISH = np.random.default_rng(1).bytes(65537)


def make_new_textures_dirty():
    real = moderngl.Context.texture

    def texture(self, size, components, data=None, **options):
        if data is None:
            length = size[0] * size[1] * components * int(options.get("dtype", "f1")[1])
            data = memoryview(RUBBISH * (length // len(RUBBISH) + 1))[:length]
        return real(self, size, components, data, **options)

    moderngl.Context.texture = texture

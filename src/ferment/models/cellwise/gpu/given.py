"""What a model's code is given on the GPU, besides its cells: parameters, inputs, and the sums of `convolve`."""

from collections.abc import Callable, Generator, Hashable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import moderngl
import numpy as np

from ferment.core.model.parameters import Form
from ferment.geometry.grid import Box, Size
from ferment.gl.context import renderer_name
from ferment.gl.driver import draws_nothing
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target, new_texture
from ferment.models.cellwise.gpu.convolution import Convolver, Weights
from ferment.models.cellwise.gpu.pass_runner import PassRunner
from ferment.models.cellwise.gpu.passes import Passes, Shader
from ferment.models.cellwise.header.header import number_under
from ferment.models.cellwise.kernels import checked_weights
from ferment.models.cellwise.language.costs import MAX_TURNS
from ferment.models.cellwise.names import own
from ferment.models.cellwise.parameters import FileParameters
from ferment.util.work import finish

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

INPUT_ROW = 1 << 12  # items, as in shaders/cellwise/inputs.glsl


class InputTexture(NamedTuple):
    texture: moderngl.Texture
    shape: tuple[int, ...]

    @classmethod
    def of(cls, name: str, parameters: FileParameters) -> "InputTexture":
        values = parameters.input_values(name)
        is_picture = parameters.settings()[name].form is Form.PICTURE
        items = values.reshape(-1, 4) if is_picture else values.astype(np.float32).reshape(-1, 1)
        channels = items.shape[1]
        rows = np.pad(items, ((0, -len(items) % INPUT_ROW), (0, 0))).reshape(-1, INPUT_ROW, channels)
        texture = new_texture(Box.of(rows).size, "f1" if rows.dtype == np.uint8 else "f4", rows, channels)
        return cls(texture, parameters.input_size(name))

    def release(self) -> None:
        self.texture.release()


class GivenValues:
    def __init__(self, model: "CellModel", shaders: Shaders, size: Size, passes: Passes, runner: PassRunner) -> None:
        self._model = model
        self._shaders = shaders
        self._size = size
        self._passes = passes
        self._runner = runner
        self.uniforms: dict[str, Any] = {}  # all that follow from the parameters
        self._weights: dict[str, Weights] = {}
        self._textures: dict[Hashable, InputTexture | Weights] = {}  # by all that each was made from
        # A step, a count and a picture may each be part way through, so each has textures of its own.
        self._convolvers: dict[tuple[str, int], Convolver] = {}

    def allocate(self, parameters: FileParameters) -> None:
        """Make the textures for `convolve`, so that no step runs out of room."""
        model = self._model
        for shader in self._passes.all:
            for number in shader.convolutions:
                field, kernel = model.code.convolutions[number]
                written = model.header.kernels[kernel].radius
                _, radius = model.header.limits_of(written)
                if self._shaders.atlas.worlds > 1:  # its radius never changes, and its draws must fill their slots
                    radius = number_under(written, parameters.as_dict())
                if (shader.file, number) not in self._convolvers:
                    made = Convolver(self._shaders, self._size, model.field(field, None), radius)
                    self._convolvers[shader.file, number] = made

    def configure(self, worlds: Sequence[FileParameters], own_uniforms: Mapping[str, Any]) -> None:
        """Take new parameters or, if a kernel is of no use under them, none. The worlds share inputs and radii."""
        parameters = worlds[0]
        values = parameters.as_dict()
        uniforms = {**own_uniforms, "size": self._size, "never": False}
        textures: dict[Hashable, Any] = {}
        weights = {}
        with ExitStack() as on_failure:

            def kept_or_made(key: Hashable, make: Callable[[], InputTexture | Weights]) -> Any:
                textures[key] = self._textures.get(key) or make()
                if key not in self._textures:
                    on_failure.callback(textures[key].release)
                return textures[key]

            on_failure.callback(self._runner.configure, self._runner.settings)
            self._runner.configure([each.uniforms() for each in dict.fromkeys(worlds)])
            for name in self._model.header.inputs:
                found = kept_or_made((name, values[name]), partial(InputTexture.of, name, parameters))
                uniforms |= {f"items_of_{own(name)}": found.texture, f"shape_of_{own(name)}": found.shape}
            for name, shader in self._passes.kernels.items():
                radius = number_under(self._model.header.kernels[name].radius, values)
                used = tuple(world[each] for world in map(FileParameters.as_dict, worlds) for each in shader.parameters)
                weights[name] = kept_or_made((name, radius, used), partial(self._weigh, name, radius, uniforms))
            on_failure.pop_all()
        for key in self._textures.keys() - textures.keys():
            self._textures[key].release()
        self.uniforms, self._weights, self._textures = uniforms, weights, textures

    def convolving(self, shader: Shader, cells: Mapping[str, Any]) -> Generator[None, None, dict[str, Any]]:
        """Draw the sums that a shader reads, and return its uniforms for them. `cells` are those for its cells."""
        sums = {}
        for number in shader.convolutions:
            weights = self._weights[self._model.code.convolutions[number].kernel]
            convolver = self._convolvers[shader.file, number]
            sums[f"sums{number}"] = yield from convolver.draw(weights, cells, self._passes.reading_as(shader))
        return sums

    def release(self) -> None:
        for each in (*self._textures.values(), *self._convolvers.values()):
            each.release()

    def _weigh(self, name: str, radius: int, uniforms: Mapping[str, Any]) -> Weights:
        """Ask a kernel's function for each offset."""
        side = 2 * radius + 1
        atlas = self._shaders.atlas
        if draws_nothing(renderer_name()):  # as when the host's cost is measured. It would read back only zeros.
            return Weights.of([np.ones((side, side))] * atlas.worlds, atlas)
        shader = self._passes.kernels[name]
        target = Target(atlas.size_of(Size(side, side)))
        with ExitStack() as stack:
            stack.callback(target.release)
            values = {**uniforms, "kernel_radius": radius}
            finish(self._runner.draw_bounded(shader, target.framebuffer, [target.box], values, (target, None)))
            words = atlas.split(target.read())
        if words[..., 1].any():
            raise self._model.header.declared[name].error(f"a loop of {name} was cut off after {MAX_TURNS:,} turns.")
        squares = words[..., 0].copy().view(np.float32)
        return Weights.of([checked_weights(self._model.header, name, square) for square in squares], atlas)

"""Draws Dear ImGui with moderngl. moderngl-window's own integration predates ImGui's texture requests."""

import ctypes
from typing import NamedTuple

import moderngl
import numpy as np
from imgui_bundle import imgui
from pyrr import matrix44

from ferment.geometry.grid import Box, Size
from ferment.gl.context import context, largest_texture
from ferment.gl.shaders import Shaders
from ferment.gl.target import new_texture

LAYOUT = {"position": "2f", "uv": "2f", "tint": "4f1"}
PADDING = {"position": "8x", "uv": "8x", "tint": "4x"}  # in place of one that an edited shader does not use


class Command(NamedTuple):
    clip: Box
    texture: int
    first: int  # of the indices
    length: int


class DrawList(NamedTuple):
    """A copy of one of ImGui's draw lists, which outlives its frame."""

    vertices: bytes
    indices: bytes
    commands: list[Command]


def _copied(source: imgui.ImDrawList) -> DrawList:
    vertices, indices = source.vtx_buffer, source.idx_buffer
    commands = [
        Command(Box.between(*map(int, each.clip_rect)), each.tex_ref.get_tex_id(), each.idx_offset, each.elem_count)
        for each in source.cmd_buffer
    ]
    return DrawList(
        ctypes.string_at(vertices.data_address(), vertices.size() * imgui.VERTEX_SIZE),
        ctypes.string_at(indices.data_address(), indices.size() * imgui.INDEX_SIZE),
        [command for command in commands if not command.clip.empty],
    )


class ImguiRenderer:
    def __init__(self) -> None:
        imgui.get_io().backend_flags |= imgui.BackendFlags_.renderer_has_textures
        limits = imgui.get_platform_io()
        limits.renderer_texture_max_width = limits.renderer_texture_max_height = largest_texture()
        self._vertices = context().buffer(reserve=4, dynamic=True)
        self._indices = context().buffer(reserve=4, dynamic=True)
        self._textures: dict[int, moderngl.Texture] = {}

    def add_picture(self, rgba: np.ndarray, *, sharp: bool = False) -> int:
        """Upload pixels [y, x, 4], and return the id by which ImGui can show them."""
        texture = new_texture(Size(rgba.shape[1], rgba.shape[0]), "f1", rgba)
        if sharp:
            texture.filter = moderngl.LINEAR, moderngl.NEAREST
        self._textures[texture.glo] = texture
        return texture.glo

    def remove_picture(self, picture: int) -> None:
        self._textures.pop(picture).release()

    def end_frame(self) -> list[DrawList]:
        """End ImGui's frame, and return what it has to draw, from back to front."""
        imgui.render()
        self._serve_texture_requests()
        return [_copied(source) for source in imgui.get_draw_data().cmd_lists]

    def draw(self, shaders: Shaders, screen: moderngl.Framebuffer, lists: list[DrawList]) -> None:
        gl = context()
        _, _, width, height = screen.viewport
        program = shaders.program("view/overlay.frag", vertex="view/overlay.vert")
        projection = matrix44.create_orthogonal_projection(0.0, float(width), float(height), 0.0, -1.0, 1.0)
        program.set({"projection": tuple(projection.flat), "image": 0})
        used = [name for name in LAYOUT if program.program.get(name, None) is not None]
        layout = " ".join(LAYOUT[name] if name in used else PADDING[name] for name in LAYOUT)
        array = gl.vertex_array(program.program, [(self._vertices, layout, *used)], self._indices, imgui.INDEX_SIZE)
        screen.use()
        gl.enable(moderngl.BLEND)
        for vertices, indices, commands in lists:
            for buffer, data in ((self._vertices, vertices), (self._indices, indices)):
                buffer.orphan(max(4, len(data)))
                buffer.write(data)
            for clip, texture, first, length in commands:
                screen.scissor = clip._replace(y=height - clip.bottom)
                self._textures[texture].use(0)
                array.render(moderngl.TRIANGLES, vertices=length, first=first)
        gl.disable(moderngl.BLEND)
        screen.scissor = screen.viewport
        array.release()

    def _serve_texture_requests(self) -> None:
        status = imgui.ImTextureStatus
        for request in imgui.get_platform_io().textures:
            if request.status in (status.want_create, status.want_updates):
                pixels = request.get_pixels_array().reshape(request.height, request.width, 4)
                if request.status == status.want_create:
                    request.set_tex_id(self.add_picture(pixels))
                else:
                    self._textures[request.tex_id].write(pixels)
                request.status = status.ok
            elif request.status == status.want_destroy:
                self.remove_picture(request.tex_id)
                request.set_tex_id(0)
                request.status = status.destroyed

"""Draws Dear ImGui with moderngl. moderngl-window's own integration predates ImGui's texture requests."""

import ctypes

import moderngl
import numpy as np
from imgui_bundle import imgui
from pyrr import matrix44

from ferment.core.grid import Size
from ferment.gl.context import context, largest_texture
from ferment.gl.shaders import Shaders
from ferment.gl.target import new_texture

LAYOUT = {"position": ("2f", "8x"), "uv": ("2f", "8x"), "tint": ("4f1", "4x")}  # if used, and if not


def _memory(address: int, size: int) -> memoryview:
    return memoryview((ctypes.c_char * size).from_address(address))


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

    def draw(self, shaders: Shaders, screen: moderngl.Framebuffer) -> None:
        gl, (_, _, width, height) = context(), screen.viewport
        self._serve_texture_requests()
        program = shaders.program("view/overlay.frag", vertex="view/overlay.vert")
        projection = matrix44.create_orthogonal_projection(0.0, float(width), float(height), 0.0, -1.0, 1.0)
        program.set({"projection": tuple(projection.flat), "image": 0})
        used = [name for name in LAYOUT if program.program.get(name, None) is not None]
        layout = " ".join(formats[name not in used] for name, formats in LAYOUT.items())
        array = gl.vertex_array(program.program, [(self._vertices, layout, *used)], self._indices, imgui.INDEX_SIZE)
        screen.use()
        gl.enable(moderngl.BLEND)
        for commands in imgui.get_draw_data().cmd_lists:
            for buffer, source, item_size in (
                (self._vertices, commands.vtx_buffer, imgui.VERTEX_SIZE),
                (self._indices, commands.idx_buffer, imgui.INDEX_SIZE),
            ):
                buffer.orphan(max(4, source.size() * item_size))
                buffer.write(_memory(source.data_address(), source.size() * item_size))
            for command in commands.cmd_buffer:
                left, top, right, bottom = (int(edge) for edge in command.clip_rect)
                if right > left and bottom > top:
                    screen.scissor = left, height - bottom, right - left, bottom - top
                    self._textures[command.tex_ref.get_tex_id()].use(0)
                    array.render(moderngl.TRIANGLES, vertices=command.elem_count, first=command.idx_offset)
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

"""The rasterizer's look, drawn by OpenGL: fast enough for video. Needs the `video` extra."""

import sys
from collections.abc import Sequence
from typing import Any

import moderngl
import numpy as np
from PIL import Image

from realizer.base.errors import RealizerError
from realizer.export import lighting
from realizer.export.camera import NEAR, Camera, Size
from realizer.export.model import GAMMA, Posed, Surface, Texture
from realizer.export.rasterizer import DITHER, SUPERSAMPLING

_FAR = 100.0
_VERTEX_SHADER = f"""
#version 330
uniform vec2 zoom;
in vec3 position, normal;
in vec2 uv;
in vec4 colour;
out vec3 v_normal;
out vec2 v_uv;
out vec4 v_colour;
void main() {{
    float depth = -position.z;
    float z = (depth * {_FAR + NEAR} - {2 * _FAR * NEAR}) / {_FAR - NEAR};
    // Upside down, so that the rows are read back from the top.
    gl_Position = vec4(position.xy * zoom * vec2(1, -1), z, depth);
    v_normal = normal; v_uv = uv; v_colour = colour;
}}
"""
_FRAGMENT_SHADER = f"""
#version 330
uniform sampler2D image;
uniform vec3 light_directions[3], light_colours[3], ambient, sky, half_vector;
uniform vec4 least_alpha;
uniform vec2 gloss;
in vec3 v_normal;
in vec2 v_uv;
in vec4 v_colour;
out vec4 pixel;
void main() {{
    vec4 texel = texture(image, v_uv);
    vec4 colour = v_colour * vec4(pow(texel.rgb, vec3({GAMMA})), texel.a);
    ivec2 place = ivec2(gl_FragCoord.xy) & 1;
    if (colour.a < least_alpha[place.y * 2 + place.x]) discard;
    vec3 n = normalize(gl_FrontFacing ? v_normal : -v_normal);
    vec3 light = ambient + n.y * sky;
    for (int i = 0; i < 3; i++)
        light += light_colours[i] * max(dot(n, light_directions[i]) + {lighting.WRAP}, 0.0) / {1 + lighting.WRAP};
    float specular = gloss.x * pow(max(dot(n, half_vector), 1e-4), gloss.y);
    pixel = vec4(pow(clamp(colour.rgb * light + specular, 0.0, 1.0), vec3({1 / GAMMA})), 1);
}}
"""
_WHITE = Texture(Image.new("RGBA", (1, 1), "white"), (True, True))


class GlRenderer:
    """A `Painter` for pictures of one size, with an OpenGL context of its own until `close`."""

    def __init__(self, size: Size) -> None:
        self._context = context = _context()
        self._size = (SUPERSAMPLING * size[0], SUPERSAMPLING * size[1])
        self._target = context.simple_framebuffer(self._size)
        self._program = context.program(vertex_shader=_VERTEX_SHADER, fragment_shader=_FRAGMENT_SHADER)
        self._uniforms: dict[str, Any] = {name: self._program[name] for name in self._program}
        for name in ("light_directions", "light_colours", "ambient", "sky", "half_vector"):
            self._uniforms[name].write(getattr(lighting, name.upper()).tobytes())
        self._meshes: dict[Surface, tuple[moderngl.Buffer, moderngl.VertexArray]] = {}
        self._textures: dict[tuple[int, tuple[bool, bool]], moderngl.Texture] = {}
        context.front_face = "cw"  # The picture is upside down.

    def __call__(self, surfaces: Sequence[Posed], camera: Camera) -> Image.Image:
        self._target.use()
        self._target.clear()
        self._uniforms["zoom"].value = (2 * camera.focal * self._size[1] / self._size[0], 2 * camera.focal)
        for posed in surfaces:
            material = posed.surface.material
            vertices, mesh = self._mesh(posed.surface)
            seen = np.hstack([(posed.positions - camera.position) @ camera.axes, posed.normals @ camera.axes])
            vertices.write(seen.astype(np.float32).tobytes())
            cutoff = material.alpha_cutoff if material.alpha_mode == "MASK" else -1.0
            self._uniforms["least_alpha"].value = tuple(DITHER) if material.alpha_mode == "BLEND" else (cutoff,) * 4
            self._uniforms["gloss"].value = lighting.gloss(posed.surface.roughness)
            self._context.enable_only(moderngl.DEPTH_TEST | (0 if material.double_sided else moderngl.CULL_FACE))
            self._texture(posed.surface.texture or _WHITE).use()
            mesh.render()
        return Image.frombytes("RGBa", self._size, self._target.read(components=4)).reduce(SUPERSAMPLING)

    def close(self) -> None:
        """Free the context and all that is in it."""
        self._context.release()

    def _mesh(self, surface: Surface) -> tuple[moderngl.Buffer, moderngl.VertexArray]:
        if surface not in self._meshes:
            moving = self._context.buffer(reserve=6 * 4 * len(surface.uv), dynamic=True)
            fixed = self._context.buffer(np.hstack([surface.uv, surface.colours]).tobytes())
            corners = self._context.buffer(surface.triangles.astype(np.uint32).tobytes())
            layout = [(moving, "3f 3f", "position", "normal"), (fixed, "2f 4f", "uv", "colour")]
            self._meshes[surface] = moving, self._context.vertex_array(self._program, layout, corners)
        return self._meshes[surface]

    def _texture(self, texture: Texture) -> moderngl.Texture:
        key = (id(texture.image), texture.repeats)
        if key not in self._textures:
            self._textures[key] = loaded = self._context.texture(texture.image.size, 4, texture.image.tobytes())
            loaded.build_mipmaps()
            loaded.repeat_x, loaded.repeat_y = texture.repeats
        return self._textures[key]


def _context() -> moderngl.Context:
    # EGL needs no display; elsewhere than on Linux the platform's own context does not either.
    backends: list[dict[str, Any]] = [{"backend": "egl"}, {}] if sys.platform == "linux" else [{}]
    causes = []
    for backend in backends:
        try:
            return moderngl.create_context(require=330, standalone=True, **backend)
        except Exception as error:  # moderngl raises nothing more specific.
            causes.append(str(error))
    raise RealizerError(
        f"video needs OpenGL 3.3, which did not start ({causes[0]}); on Debian or Ubuntu, install it with: "
        "sudo apt-get install libegl1 libgl1 libgl1-mesa-dri"
    )

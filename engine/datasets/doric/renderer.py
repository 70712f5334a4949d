"""Rendering a site with OpenGL. It has no sampling noise, so unchanged pixels match exactly."""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import cv2
import moderngl
import numpy as np
from numpy.typing import NDArray

from engine.datasets.doric.cameras import camera, light_view
from engine.datasets.doric.site import Site
from engine.errors import InputError
from engine.imaging.rects import Pixels

SHADERS = Path(__file__).with_name("shaders")
SUN_MAP, SKY_MAP, NOISE = 1024, 256, 256  # px
SUPERSAMPLING = 1.5
SKIES = np.array(
    [
        (np.sin(bearing) * np.cos(altitude), np.sin(altitude), np.cos(bearing) * np.cos(altitude))
        for bearing, altitude in zip(np.arange(6) * np.pi / 3 + 0.2, [0.45, 0.95] * 3, strict=True)
    ]
)
Resource = TypeVar("Resource", bound=Any)

_thread = ThreadPoolExecutor(1)  # an OpenGL context belongs to the thread that made it


def render(site: Site, degree: int, bearings: Sequence[int], size: int) -> list[Pixels]:
    """8-bit sRGB squares, one for each bearing. Degree 0 is the complete temple."""
    return _thread.submit(lambda: _renderer().render(site, degree, bearings, size)).result()


@cache
def _renderer() -> "Renderer":
    options: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    with suppress(ImportError):  # torch loads it late, and after Mesa's LLVM that is a crash
        import_module("triton")
    try:
        return Renderer(moderngl.create_context(standalone=True, **options))
    except Exception as error:  # glcontext raises nothing more specific
        raise InputError(
            "Rendering needs OpenGL 3.3. On Linux: apt install libegl1 libgl1 libgl1-mesa-dri."
        ) from error


def _noise_fields() -> NDArray[np.uint8]:
    """Three cloudy fields and a grainy one, made of whole waves so that they tile."""
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(NOISE, 1 / NOISE)] * 2)) + 2
    white = np.fft.fft2(np.random.default_rng(0).normal(size=(4, NOISE, NOISE)))
    fields = np.fft.ifft2(white / frequency ** np.reshape([1.7, 1.7, 1.7, 0.7], (4, 1, 1))).real
    fields = (fields - fields.mean((1, 2), keepdims=True)) / fields.std((1, 2), keepdims=True)
    return np.ascontiguousarray((128 + 36 * fields).clip(0, 255).transpose(1, 2, 0), np.uint8)


class Renderer:
    """The shaders and textures of one OpenGL context."""

    def __init__(self, context: moderngl.Context) -> None:
        self.context = context
        self.depth, self.sky, self.surface = map(self._program, ("depth", "sky", "surface"))
        self.noise = context.texture((NOISE, NOISE), 4, _noise_fields())
        self.noise.build_mipmaps()
        self.noise.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        self.noise.use(0)
        maps = [context.depth_texture((side, side)) for side in (SUN_MAP, *[SKY_MAP] * len(SKIES))]
        self.shadows = [context.framebuffer(depth_attachment=each) for each in maps]
        for unit, shadow_map in enumerate(maps, 1):
            shadow_map.use(unit)
        _set(self.surface, sun_map=1, sky_maps=list(range(2, 2 + len(SKIES))), skies=SKIES)
        context.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        context.depth_func = "<="

    def render(self, site: Site, degree: int, bearings: Sequence[int], size: int) -> list[Pixels]:
        """The site at one degree of ruin, seen from each bearing."""
        context, shape, pictures = self.context, (round(size * SUPERSAMPLING),) * 2, []
        with ExitStack() as stack:

            def held(resource: Resource) -> Resource:
                stack.callback(resource.release)
                return resource

            mesh = held(context.buffer(site.vertices(degree)))
            outlines = held(context.vertex_array(self.depth, [(mesh, "3f 5x4", "place")]))
            self._cast_shadows(site, outlines)
            layout = mesh, "3f 3f 2f", "place", "normal", "traits"
            surfaces = held(context.vertex_array(self.surface, [layout]))
            sky = held(context.vertex_array(self.sky, []))
            colours, depths = context.renderbuffer(shape), context.depth_renderbuffer(shape)
            film = held(context.framebuffer(held(colours), held(depths)))
            film.use()
            for bearing in bearings:
                eye, view = camera(site, bearing)
                for program in (self.depth, self.surface, self.sky):
                    _set(program, eye=eye, view=view.T, radius=site.radius, **asdict(site.look))
                film.clear()
                outlines.render(moderngl.TRIANGLES)  # depth first, so that nothing hidden is shaded
                surfaces.render()
                sky.render(vertices=3)
                exposed = np.frombuffer(film.read(components=4), np.uint8).reshape(*shape, 4)
                reduced = cv2.resize(exposed, (size, size), interpolation=cv2.INTER_AREA)
                pictures.append(reduced[::-1, :, :3].copy())
        return pictures

    def _cast_shadows(self, site: Site, mesh: moderngl.VertexArray) -> None:
        views = np.array([light_view(site, toward).T for toward in (site.look.sun, *SKIES)])
        for shadow, view in zip(self.shadows, views, strict=True):
            shadow.use()
            shadow.clear()
            _set(self.depth, view=view)
            mesh.render(moderngl.TRIANGLES)
        _set(self.surface, sun_view=views[0], sky_views=views[1:])

    def _program(self, name: str) -> moderngl.Program:
        def source(*files: str) -> str:
            return "#version 330\n" + "".join((SHADERS / file).read_text() for file in files)

        fragment = None if name == "depth" else source("air.glsl", f"{name}.frag")
        return self.context.program(source(f"{name}.vert"), fragment)


def _set(program: Any, **uniforms: Any) -> None:
    """Those that the program does not use are passed over."""
    for name in uniforms.keys() & set(program):
        value = uniforms[name]
        if isinstance(value, np.ndarray):
            program[name].write(value.astype(np.float32).tobytes())
        else:
            program[name].value = value

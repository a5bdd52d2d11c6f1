"""The skull under the hair. Places are measured from the point between the eyes."""

import numpy as np
from scipy.interpolate import RBFInterpolator

from .figure import Figure
from .mesh import Floats, dot, unit, vertex_normals
from .paint import look_up

SKULL_CENTRE_M = np.array([0.0, 0.02, -0.08])
# Degrees round the skull from the forehead, and the hairline's height there in metres.
HAIRLINE = (
    *((0, 0.067), (16, 0.070), (32, 0.071), (43, 0.063), (49, 0.042), (56, 0.026), (61, 0.008)),
    *((63, -0.016), (70, -0.019), (73, 0.002), (84, 0.013), (98, 0.011), (109, -0.008), (118, -0.038)),
    *((138, -0.062), (180, -0.070)),
)


def bearing_deg(places: Floats) -> Floats:
    return np.degrees(np.arctan2(np.abs(places[..., 0]), places[..., 2] - SKULL_CENTRE_M[2]))


def above_hairline(places: Floats) -> Floats:
    """Metres above the hairline, negative below it."""
    return places[..., 1] - np.interp(bearing_deg(places), *np.transpose(HAIRLINE))


class Scalp:
    """A smooth fit of the skull's radius in each direction, without the ears."""

    def __init__(self, figure: Figure) -> None:
        source = figure.source
        quads = source.quads["body"]
        on_ear = look_up(source.mask("ears"), source.uvs[source.uv_quads["body"]].mean(1)) > 0.3
        vertices = np.setdiff1d(quads, quads[on_ear])
        places = figure.points[vertices] - figure.between_eyes
        rays = places - SKULL_CENTRE_M
        outer = dot(vertex_normals(figure.points, quads)[vertices], unit(rays)) > 0.4
        rays = rays[outer & (above_hairline(places) > -0.035)]
        self._radius = RBFInterpolator(unit(rays), np.linalg.norm(rays, axis=1), smoothing=1e-3)

    def project(self, places: Floats) -> Floats:
        directions = self.outward(places)
        radii = self._radius(directions.reshape(-1, 3)).reshape(*places.shape[:-1], 1)
        return SKULL_CENTRE_M + directions * radii

    @staticmethod
    def outward(places: Floats) -> Floats:
        return unit(places - SKULL_CENTRE_M)

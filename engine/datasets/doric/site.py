"""A seeded temple in its landscape, with all its ruins in one mesh."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.datasets.doric.landscape import Look, Terrain, random_look, stray_stones, trees
from engine.datasets.doric.masonry import STEPS, Member, build_temple
from engine.datasets.doric.order import Design, Plan, design
from engine.datasets.doric.ruins import DEGREES, falling_degrees, rubble
from engine.datasets.doric.solids import Solid

NEVER = DEGREES[-1] + 1


class Material(IntEnum):
    """Which surface the shader gives a piece."""

    STONE = 0
    TILES = 1
    GROUND = 2
    LEAVES = 3


class Piece(NamedTuple):
    """A solid, and the degrees of ruin at which it is there."""

    solid: Solid
    material: Material
    appears: int = 0  # the degree of ruin
    vanishes: int = NEVER


class Site:
    """All that is rendered for one seed and plan."""

    def __init__(self, seed: int, plan: Plan) -> None:
        rng = np.random.default_rng(seed)
        self.seed = seed
        self.design: Design = design(rng, plan)
        self.look: Look = random_look(rng)
        self.radius = float(np.hypot(self.design.across, self.design.along) / 2 + 1)
        terrain = Terrain(rng, -STEPS * self.design.step, self.radius)
        stones = build_temple(self.design)
        degrees = falling_degrees(rng, self.design, stones)
        fallen = rubble(rng, self.design, stones, degrees, lambda x, z: float(terrain.height(x, z)))
        pieces = [
            *(
                Piece(s.solid, Material.TILES if s.member == Member.ROOF else Material.STONE, 0, d)
                for s, d in zip(stones, degrees, strict=True)
            ),
            *(Piece(solid, Material.STONE, degree) for degree, solid in fallen),
            *(Piece(solid, Material.STONE) for solid in stray_stones(rng, terrain)),
            *(Piece(solid, Material.LEAVES) for solid in trees(rng, terrain)),
            Piece(terrain.solid(), Material.GROUND),
        ]
        triangles = np.concatenate([piece.solid for piece in pieces])
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
        traits = [(p.material, rng.normal(), p.appears, p.vanishes) for p in pieces]
        faces = np.repeat(traits, [len(piece.solid) for piece in pieces], axis=0)
        self._lifetimes = faces[:, 2:]
        shared = np.hstack([normals, faces[:, :2]])[:, None].repeat(3, axis=1)
        self._vertices = np.concatenate([triangles, shared], axis=2, dtype=np.float32)

    def vertices(self, degree: int) -> NDArray[np.float32]:
        """Place, normal, material and tint, at a degree of ruin; 0 is the complete temple."""
        appears, vanishes = self._lifetimes.T
        return self._vertices[(appears <= degree) & (degree < vanishes)]

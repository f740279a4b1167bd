"""Ray-traced pictures of bodies, by POV-Ray."""

import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from math import cos, radians, sin
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor

from hardware.model.bodies import Body, Material

_SHARP = cos(radians(35))  # two faces that differ by more than this meet at an edge worth drawing


@dataclass(frozen=True)
class Camera:
    """It looks at `middle`, where its picture is `width` millimetres across."""

    middle: np.ndarray
    axes: np.ndarray  # rightwards, upwards, and towards the camera
    width: float
    pixels: tuple[int, int]

    @classmethod
    def framing(
        cls, bodies: list[Body], around: float, above: float, pixels: tuple[int, int], fill: float
    ) -> "Camera":
        """So placed that the bodies fill that share of its width, or most of its height."""
        turn, tilt = radians(around), radians(above)
        right = np.array([cos(turn), sin(turn), 0])
        towards = np.array([sin(turn) * cos(tilt), -cos(turn) * cos(tilt), sin(tilt)])
        axes = np.array([right, np.cross(towards, right), towards])
        seen = np.vstack([triangles(each)[0] for each in bodies]) @ axes.T
        across, up, _ = np.ptp(seen, axis=0)
        width = max(across / fill, up / 0.94 * pixels[0] / pixels[1])
        return cls((seen.min(axis=0) + seen.max(axis=0)) / 2 @ axes, axes, width, pixels)

    def pixel_of(self, points: np.ndarray) -> np.ndarray:
        seen = (points - self.middle) @ self.axes[:2].T * self.pixels[0] / self.width
        return np.asarray(np.array(self.pixels) / 2 + seen * (1, -1))

    def in_scene(self, distance: float, kind: str) -> str:
        right, up, towards = self.axes
        height = self.width * self.pixels[1] / self.pixels[0]
        return (
            f"camera {{ {kind} location {vector(self.middle + towards * distance)}"
            f" direction {vector(-towards * distance)}"
            f" right {vector(right * self.width)} up {vector(up * height)} }}"
        )


def vector(values: ArrayLike) -> str:
    return "<" + ",".join(f"{value:.5g}" for value in np.ravel(values)) + ">"


def colour(hex_code: str) -> str:
    return f"srgb {vector(np.array(ImageColor.getrgb(hex_code)) / 255)}"


def triangles(body: Body) -> tuple[np.ndarray, np.ndarray]:
    """The corners, and each triangle's three."""
    mesh = body.mesh.to_mesh64()
    return np.asarray(mesh.vert_properties), np.asarray(mesh.tri_verts, dtype=int)


def surface(body: Body, texture: str) -> str:
    points, faces = triangles(body)
    listed = [f"{len(rows)},{','.join(map(vector, rows))}" for rows in (points, faces)]
    return f"mesh2 {{ vertex_vectors {{ {listed[0]} }} face_indices {{ {listed[1]} }} {texture} }}"


def outlines(body: Body, radius: float) -> str:
    """Thin dark rods along its sharp edges, as a draughtsman would draw them."""
    if body.material == Material.ENGRAVING:
        return ""
    points, faces = triangles(body)
    normals = np.cross(*(points[faces[:, n]] - points[faces[:, 0]] for n in (1, 2)))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
    sides = {
        (face[n], face[n - 1]): normal
        for face, normal in zip(faces, normals, strict=True)
        for n in range(3)
    }
    rods = [
        f"cylinder {{ {vector(points[start])},{vector(points[end])},{radius:.3f} }}"
        for (start, end), normal in sides.items()
        if start < end
        and normal @ sides[end, start] < _SHARP
        and np.linalg.norm(points[start] - points[end]) > 0.1
    ]
    return f"union {{ {' '.join(rods)} pigment {{ rgb 0.03 }} no_shadow }}"


def trace(scene: Iterable[str], pixels: tuple[int, int], smooth: bool = True) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        lines = ["#version 3.7;", "global_settings { assumed_gamma 1 }", *scene]
        Path(folder, "scene.pov").write_text("\n".join(lines))
        quality = ["+A0.1", "+AM2", "+R2", "-J"] if smooth else ["-A"]
        size = [f"+W{pixels[0]}", f"+H{pixels[1]}"]
        command = ["povray", "scene.pov", "-D", *size, *quality]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return Image.open(Path(folder, "scene.png")).convert("RGB")

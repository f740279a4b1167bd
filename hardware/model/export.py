"""Bodies as files for other programs: STEP for CAD, and STL for a printer."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import build123d as cad
import numpy as np
from shapely import LinearRing, get_parts

from hardware.geometry import Frame
from hardware.model.bodies import Body, Material, Prism
from hardware.model.camera import triangles

_GENTLE_TURN = np.radians(12)  # outlines draw a curve as equal sides that turn by less than this


def as_step(bodies: list[Body], name: str) -> bytes:
    solids = []
    for body in bodies:
        if body.material != Material.ENGRAVING:
            solids.append(_solid(body))
            solids[-1].label, solids[-1].color = body.name, cad.Color(body.material.value)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "box.step")
        whole = cad.Compound(label=name, children=solids)
        cad.export_step(whole, path, write_pcurves=False, timestamp="2000-01-01T00:00:00")
        return path.read_bytes()


def _location(frame: Frame) -> cad.Location:
    across, _, normal, origin = map(tuple, frame[:3].T)
    return cad.Plane(origin, across, normal).location


def _solid(body: Body) -> cad.Shape:
    solid, *others = [each for prism in body.prisms for each in _extruded(prism)]
    if others:
        solid = solid.fuse(*others)
    if body.holes:
        solid = solid.cut(*(each for hole in body.holes for each in _extruded(hole)))
    return solid.moved(_location(body.frame))


def _extruded(prism: Prism) -> Iterator[cad.Solid]:
    for polygon in get_parts(prism.outline):
        face = cad.Face(_wire(polygon.exterior), [_wire(ring) for ring in polygon.interiors])
        standing = cad.Solid.extrude(face, (0, 0, prism.high - prism.low))
        yield standing.moved(_location(prism.frame) * cad.Pos(Z=prism.low))


def _wire(ring: LinearRing) -> cad.Wire:
    """With each run of short sides made one true arc again, so that CAD sees holes as round."""
    points = np.array(ring.coords)
    sides = np.diff(points, axis=0) @ (1, 1j)
    change = sides[1:] / sides[:-1]
    curves_on = np.isclose(abs(change), 1, atol=1e-3) & (abs(np.angle(change)) < _GENTLE_TURN)
    curves_on &= abs(np.angle(change)) > 0.01
    edges, start = [], 0
    while start < len(sides):
        end = start + 1
        while end < min(len(sides), start + 16) and curves_on[end - 1]:
            end += 1
        first, middle, last = (tuple(points[n]) for n in (start, (start + end) // 2, end))
        is_arc = end - start > 1
        edges.append(
            cad.Edge.make_three_point_arc(first, middle, last)
            if is_arc
            else cad.Edge.make_line(first, last)
        )
        start = end
    return cad.Wire(edges)


def as_stl(body: Body) -> bytes:
    points, faces = triangles(body)
    corners = points[faces] - points.min(axis=0)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    records = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("", "<u2")])
    records["normal"] = normals / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12)
    records["corners"] = corners
    return body.name.encode().ljust(80) + len(faces).to_bytes(4, "little") + records.tobytes()

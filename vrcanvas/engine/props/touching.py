"""Finds where a loose prop touches the floor, the scenery and other props."""

import math
from typing import NamedTuple

from vrcanvas.kernels import Array, inline, kernel
from vrcanvas.motion.turns import (
    Quaternion,
    Vector,
    dot,
    inverse,
    multiply,
    plus,
    point_of,
    rotate,
    row_of,
)

# The columns of a body's row: its turn, the place of its middle, and their rates; the rates at
# which it is being pushed out of others; the inverses of its mass and its inertia; how far it
# reaches; its middling side; the seconds for which it has been about still; how it moves; who
# woke it; and how far it has gone and turned in those seconds.
TURN, PLACE, VELOCITY, SPIN, PUSH, TWIST, LIGHTNESS, EASE = 0, 4, 7, 10, 13, 16, 19, 20
RADIUS, BREADTH, CALM, MODE, CAUSE, DRIFT, SWAY, BODY = 23, 24, 25, 26, 27, 28, 31, 34
FIXED, ASLEEP, AWAKE, MOVED, ABSENT = range(5)  # MOVED is by a hand, which nothing pushes back
# The columns of a contact's row: who is pushed along its normal and who against it, and where.
FIRST, SECOND, POINT, NORMAL, GAP, CONTACT = 0, 1, 2, 5, 8, 9
BROAD = 0.25  # metres: from this breadth a prop, such as a chair, has hollows for smaller ones


class Shapes(NamedTuple):
    """Every body's `Solid`, end to end."""

    starts: Array  # (bodies + 1, 3): where each one's points, planes and batches begin
    points: Array
    planes: Array
    triangles: Array
    boxes: Array


@inline
def vector_at(table: Array, row: int, column: int) -> Vector:
    return table[row, column], table[row, column + 1], table[row, column + 2]


@inline
def put_vector(table: Array, row: int, column: int, vector: Vector) -> None:
    table[row, column], table[row, column + 1], table[row, column + 2] = vector


@inline
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def outward(bodies: Array, body: int, point: Vector) -> Vector:
    """From a body's own frame to the stage."""
    turned = rotate(row_of(bodies, body), point[0], point[1], point[2])
    return plus(vector_at(bodies, body, PLACE), turned, 1.0)


@kernel
def _seen_from(bodies: Array, body: int, other: int) -> tuple[Quaternion, Vector]:
    """One body's turn and place, in another's frame."""
    back = inverse(row_of(bodies, other))
    x, y, z = plus(vector_at(bodies, body, PLACE), vector_at(bodies, other, PLACE), -1.0)
    return multiply(back, row_of(bodies, body)), rotate(back, x, y, z)


@kernel
def _add(
    contacts: Array, count: int, pair: tuple[int, int], point: Vector, normal: Vector, gap: float
) -> int:
    if count == len(contacts):
        return count
    contacts[count, FIRST], contacts[count, SECOND], contacts[count, GAP] = pair[0], pair[1], gap
    put_vector(contacts, count, POINT, point)
    put_vector(contacts, count, NORMAL, normal)
    return count + 1


@kernel
def with_floor(
    bodies: Array, shapes: Shapes, body: int, margin: float, contacts: Array, count: int
) -> int:
    """Each of these adds the contacts whose gaps are under `margin`, and returns the new count.

    The floor is the last body.
    """
    if bodies[body, PLACE + 2] < bodies[body, RADIUS] + margin:
        for index in range(shapes.starts[body, 0], shapes.starts[body + 1, 0]):
            point = outward(bodies, body, point_of(shapes.points, index))
            if point[2] < margin:
                pair = (body, len(bodies) - 1)
                count = _add(contacts, count, pair, point, (0.0, 0.0, 1.0), point[2])
    return count


@kernel
def _is_clear(low: Array, high: Array, middle: Vector, reach: float) -> bool:
    """Whether a box is out of a sphere's reach."""
    apart = 0.0
    for axis in range(3):
        apart += max(low[axis] - middle[axis], middle[axis] - high[axis], 0.0) ** 2
    return apart > reach * reach


@kernel
def _with_triangle(
    bodies: Array,
    points: Array,
    pair: tuple[int, int],
    face: Array,
    margin: float,
    contacts: Array,
    count: int,
) -> int:
    """Its outside is the side that the body's middle is on, however it was wound."""
    body, other = pair
    turn, middle = _seen_from(bodies, body, other)
    corner = plus((0.0, 0.0, 0.0), point_of(face, 0), 1.0)
    first, second = plus(point_of(face, 1), corner, -1.0), plus(point_of(face, 2), corner, -1.0)
    across = cross(first, second)
    area, from_corner = dot(across, across), plus(middle, corner, -1.0)
    if area < 1e-18:
        return count
    normal = plus((0.0, 0.0, 0.0), across, math.copysign(area**-0.5, dot(across, from_corner)))
    height = dot(normal, from_corner)
    if height > bodies[body, RADIUS] + margin:
        return count
    own_normal = rotate(inverse(turn), normal[0], normal[1], normal[2])
    for index in range(len(points)):
        point = point_of(points, index)
        gap = height + dot(own_normal, point)
        if gap >= margin:
            continue
        # One that is through the plane counts only if the way to it goes through the triangle.
        share = height / (height - gap) if gap < 0 else 1.0
        spot = plus(from_corner, rotate(turn, point[0], point[1], point[2]), share)
        u, v = dot(cross(spot, second), across) / area, dot(cross(first, spot), across) / area
        if u >= -1e-6 and v >= -1e-6 and u + v <= 1 + 1e-6:
            way = rotate(row_of(bodies, other), normal[0], normal[1], normal[2])
            count = _add(contacts, count, pair, outward(bodies, body, point), way, gap)
    return count


@kernel
def _with_triangles(
    bodies: Array, shapes: Shapes, pair: tuple[int, int], margin: float, contacts: Array, count: int
) -> int:
    body, other = pair
    points = shapes.points[shapes.starts[body, 0] : shapes.starts[body + 1, 0]]
    middle, reach = _seen_from(bodies, body, other)[1], bodies[body, RADIUS] + margin
    for batch in range(shapes.starts[other, 2], shapes.starts[other + 1, 2]):
        if _is_clear(shapes.boxes[batch, 0], shapes.boxes[batch, 1], middle, reach):
            continue
        faces = shapes.triangles[batch]
        for index in range(len(faces)):
            if index and (faces[index] == faces[index - 1]).all():  # the batch was filled up
                break
            count = _with_triangle(bodies, points, pair, faces[index], margin, contacts, count)
    return count


@kernel
def _widest_gap(bodies: Array, shapes: Shapes, body: int, other: int) -> tuple[float, Vector]:
    """Between a body and any face of another's hull; and that face's normal, on the stage."""
    turn, middle = _seen_from(bodies, body, other)
    widest, way = -math.inf, (0.0, 0.0, 1.0)
    for plane in range(shapes.starts[other, 1], shapes.starts[other + 1, 1]):
        normal = point_of(shapes.planes, plane)
        own_normal = rotate(inverse(turn), normal[0], normal[1], normal[2])
        height, gap = dot(normal, middle) - shapes.planes[plane, 3], math.inf
        for index in range(shapes.starts[body, 0], shapes.starts[body + 1, 0]):
            gap = min(gap, height + dot(own_normal, point_of(shapes.points, index)))
            if gap <= widest:
                break
        if gap > widest:
            widest, way = gap, normal
    return widest, rotate(row_of(bodies, other), way[0], way[1], way[2])


@kernel
def _within_hull(
    bodies: Array,
    shapes: Shapes,
    pair: tuple[int, int],
    normal: Vector,
    margin: float,
    contacts: Array,
    count: int,
) -> int:
    """The first one's points that are in or near the second's hull."""
    body, other = pair
    turn, middle = _seen_from(bodies, body, other)
    way = rotate(inverse(row_of(bodies, other)), normal[0], normal[1], normal[2])
    for index in range(shapes.starts[body, 0], shapes.starts[body + 1, 0]):
        x, y, z = point = point_of(shapes.points, index)
        seen, gap, is_near = plus(middle, rotate(turn, x, y, z), 1.0), -math.inf, True
        for plane in range(shapes.starts[other, 1], shapes.starts[other + 1, 1]):
            face = point_of(shapes.planes, plane)
            beyond, facing = dot(face, seen) - shapes.planes[plane, 3], dot(face, way)
            if beyond > margin:
                is_near = False
                break
            if facing > 0.3:
                gap = max(gap, beyond / facing)
        if is_near and gap > -math.inf:
            count = _add(contacts, count, pair, outward(bodies, body, point), normal, gap)
    return count


@kernel
def _has_hollows_for(bodies: Array, body: int, other: int) -> bool:
    is_broad = bodies[body, BREADTH] > max(BROAD, 1.5 * bodies[other, BREADTH])
    return bool(bodies[body, MODE] == FIXED or is_broad)


@kernel
def between(
    bodies: Array, shapes: Shapes, pair: tuple[int, int], margin: float, contacts: Array, count: int
) -> int:
    body, other = pair
    apart = plus(vector_at(bodies, body, PLACE), vector_at(bodies, other, PLACE), -1.0)
    if dot(apart, apart) > (bodies[body, RADIUS] + bodies[other, RADIUS] + margin) ** 2:
        return count
    if _has_hollows_for(bodies, other, body):
        return _with_triangles(bodies, shapes, pair, margin, contacts, count)
    if _has_hollows_for(bodies, body, other):
        return _with_triangles(bodies, shapes, (other, body), margin, contacts, count)
    gap, normal = _widest_gap(bodies, shapes, body, other)
    if gap >= margin:
        return count
    other_gap, back = _widest_gap(bodies, shapes, other, body)
    if other_gap >= margin:
        return count
    if other_gap > gap:
        normal = plus((0.0, 0.0, 0.0), back, -1.0)
    count = _within_hull(bodies, shapes, pair, normal, margin, contacts, count)
    back = plus((0.0, 0.0, 0.0), normal, -1.0)
    return _within_hull(bodies, shapes, (other, body), back, margin, contacts, count)

"""Finds each of the sheet's labels a free place beside its line.

Lengths are millimetres on the sheet, measured from the canvas's origin, so a pan moves only the
paper and the windows on it. A rectangle is its left, top, right and bottom.
"""

import math

import numpy as np

from vrcanvas.kernels import Array, kernel

# The columns of a label: its line's rows in the points; where on that line it would like to be,
# and the stretch that it must keep to; and its widths, from the whole text to the shortest.
FIRST_ROW, END_ROW, HOME, HOME_SIDE, EARLIEST, LATEST, WIDTHS = range(7)
LENGTHS = 3  # of each text; one that it does not have is 0 wide
# The columns of a place. A label that is left out has a length of `LEFT_OUT`.
SHARE, SIDE, GAP, LENGTH = range(4)
LEFT_OUT = -1
HALF_HEIGHT, GAPS = 11.5, (14.0, 30.0)  # of a label, and from its line to it; at full size
EDGE = 4.0  # of the paper, which stays clear
# A label needs this much more room to take a place than to keep it, so a shaking hand that pans
# cannot make it come and go. They are for the paper's edges and windows, and for all else.
PAN_SLACK, SLACK = 10.0, 2.0
CELL, STEP = 5.0, 12.0  # of the grid on which lines are counted; between the places that are tried
MOST_STEPS = 4096  # on the paper, along one line
# Costs, in millimetres along the line from home.
CROSSING, OTHER_SIDE, FARTHER, SHORTER = 60.0, 40.0, 70.0, 300.0  # the first is for each cell
MOVING = 130.0  # that a label must save, to leave a place in which it could stay


@kernel
def _on_paper(line: Array, paper: Array, step: float, found: Array) -> int:
    """Fill rows with a share, x and y, about a step apart. Returns how many there are."""
    count, segments, owed = 0, len(line) - 1, 0.0
    for index in range(segments):
        x, y = line[index, 0], line[index, 1]
        next_x, next_y = line[index + 1, 0], line[index + 1, 1]
        length = math.sqrt((next_x - x) ** 2 + (next_y - y) ** 2)
        is_off = max(x, next_x) < paper[0] or min(x, next_x) > paper[2]
        is_off = is_off or max(y, next_y) < paper[1] or min(y, next_y) > paper[3]
        while not is_off and owed < length and count < len(found):
            part = owed / length
            at_x, at_y = x + part * (next_x - x), y + part * (next_y - y)
            if paper[0] <= at_x < paper[2] and paper[1] <= at_y < paper[3]:
                found[count, 0] = (index + part) / segments
                found[count, 1], found[count, 2] = at_x, at_y
                count += 1
            owed += step
        owed = (owed - length) % step  # off the paper too, so that a pan shifts none of them
    return count


@kernel
def _cell(at: float, edge: float) -> int:
    """The grid moves with the canvas, so that a pan changes no place's cost."""
    return math.floor(at / CELL) - math.floor(edge / CELL)


@kernel
def _summed_lines(points: Array, ends: Array, paper: Array, found: Array) -> Array:
    """A summed-area table of the cells that lines pass through."""
    rows, columns = _cell(paper[3], paper[1]) + 2, _cell(paper[2], paper[0]) + 2
    sums, first = np.zeros((rows, columns), np.int32), 0
    for end in ends:
        for index in range(_on_paper(points[first:end], paper, CELL, found)):
            sums[_cell(found[index, 2], paper[1]) + 1, _cell(found[index, 1], paper[0]) + 1] = 1
        first = end
    for row in range(1, rows):
        in_row = 0
        for column in range(1, columns):
            in_row += sums[row, column]
            sums[row, column] = sums[row - 1, column] + in_row
    return sums


@kernel
def _crossings(sums: Array, paper: Array, rect: tuple[float, ...]) -> int:
    """Of a rectangle on the paper."""
    left, right = _cell(rect[0] - SLACK, paper[0]), _cell(rect[2] + SLACK, paper[0]) + 1
    top, bottom = _cell(rect[1] - SLACK, paper[1]), _cell(rect[3] + SLACK, paper[1]) + 1
    return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]


@kernel
def _beside(line: Array, share: float) -> tuple[float, float, float, float]:
    """A point of a line, and the unit direction to its upper side, or else to its right."""
    place = share * (len(line) - 1)
    index = min(int(place), len(line) - 2)
    dx, dy = line[index + 1, 0] - line[index, 0], line[index + 1, 1] - line[index, 1]
    x, y = line[index, 0] + (place - index) * dx, line[index, 1] + (place - index) * dy
    size = max(math.sqrt(dx * dx + dy * dy), 1e-9) * (1.0 if dx > 0 else -1.0)
    return x, y, dy / size, -dx / size


@kernel
def _rect_at(
    spot: tuple[float, ...], side: float, gap: float, width: float, scale: float
) -> tuple[float, float, float, float]:
    """Beside a level line it is centred; beside a sloping one, its corner is nearest."""
    away_x, away_y = spot[2] * side, spot[3] * side
    half_width, half_height = scale * width / 2, scale * HALF_HEIGHT
    x = spot[0] + min(max(4 * away_x, -1.0), 1.0) * half_width + away_x * gap * scale
    y = spot[1] + min(max(4 * away_y, -1.0), 1.0) * half_height + away_y * gap * scale
    return x - half_width, y - half_height, x + half_width, y + half_height


@kernel
def _rect_of(points: Array, label: Array, place: Array, scale: float) -> tuple[float, ...]:
    spot = _beside(points[int(label[FIRST_ROW]) : int(label[END_ROW])], place[SHARE])
    return _rect_at(spot, place[SIDE], place[GAP], label[WIDTHS + int(place[LENGTH])], scale)


@kernel
def _is_within(rect: tuple[float, ...], paper: Array, edge: float) -> bool:
    left, top = rect[0] - paper[0], rect[1] - paper[1]
    return min(left, top, paper[2] - rect[2], paper[3] - rect[3]) >= edge


@kernel
def _is_free(rect: tuple[float, ...], taken: Array, is_new: bool) -> bool:
    """`taken` has rectangles, each followed by its slack."""
    for row in range(len(taken)):
        slack = taken[row, 4] if is_new else 0.0
        across = max(taken[row, 0] - rect[2], rect[0] - taken[row, 2])
        if across < slack and max(taken[row, 1] - rect[3], rect[1] - taken[row, 3]) < slack:
            return False
    return True


@kernel
def _near(taken: Array, spots: Array, across: float, scale: float) -> Array:
    """The rectangles that a label could meet, if it reaches so far across from one of the spots."""
    down = scale * (2 * HALF_HEIGHT + GAPS[1]) + PAN_SLACK
    left, top, right, bottom = np.inf, np.inf, -np.inf, -np.inf
    for row in range(len(spots)):
        left, right = min(left, spots[row, 1] - across), max(right, spots[row, 1] + across)
        top, bottom = min(top, spots[row, 2] - down), max(bottom, spots[row, 2] + down)
    near, count = np.empty_like(taken), 0
    for row in range(len(taken)):
        is_level = taken[row, 1] < bottom and taken[row, 3] > top
        if is_level and taken[row, 0] < right and taken[row, 2] > left:
            for column in range(5):
                near[count, column] = taken[row, column]
            count += 1
    return near[:count]


@kernel
def _improve(
    points: Array,
    label: Array,
    place: Array,
    to_beat: float,
    scale: float,
    paper: Array,
    sums: Array,
    taken: Array,
    found: Array,
) -> None:
    """Give a label the cheapest free place, if there is one that costs less than `to_beat`."""
    line = points[int(label[FIRST_ROW]) : int(label[END_ROW])]
    along = (len(line) - 1) * math.hypot(line[1, 0] - line[0, 0], line[1, 1] - line[0, 1])
    count, nearest = _on_paper(line, paper, STEP, found), 0
    while nearest < count and found[nearest, 0] < label[HOME]:
        nearest += 1
    taken = _near(taken, found[:count], scale * (label[WIDTHS] + 2 * GAPS[1]) + PAN_SLACK, scale)
    for turn in range(2 * count + 1):  # outwards from home, so that few places need a close look
        index = nearest + (turn // 2 if turn % 2 == 0 else -1 - turn // 2)
        share = found[index, 0] if 0 <= index < count else -1.0
        if not label[EARLIEST] <= share <= label[LATEST]:
            continue
        from_home = abs(share - label[HOME]) * along
        if from_home >= to_beat:
            continue
        spot = _beside(line, share)
        for choice in range(4 * LENGTHS):
            length, is_far, is_across = choice // 4, choice // 2 % 2, choice % 2
            cost = from_home + SHORTER * length + FARTHER * is_far + OTHER_SIDE * is_across
            if cost >= to_beat or not label[WIDTHS + length]:
                continue
            side = -label[HOME_SIDE] if is_across else label[HOME_SIDE]
            rect = _rect_at(spot, side, GAPS[is_far], label[WIDTHS + length], scale)
            if _is_within(rect, paper, EDGE + PAN_SLACK):
                cost += CROSSING * _crossings(sums, paper, rect)
                if cost < to_beat and _is_free(rect, taken, True):
                    to_beat, place[SHARE], place[SIDE] = cost, share, side
                    place[GAP], place[LENGTH] = GAPS[is_far], length


@kernel
def _take(taken: Array, row: int, rect: tuple[float, ...]) -> None:
    for column in range(4):
        taken[row, column] = rect[column]


@kernel
def _place(
    points: Array,
    ends: Array,
    taken: Array,
    labels: Array,
    places: Array,
    paper: Array,
    scale: float,
) -> Array:
    """`taken` ends with a spare row for each label."""
    found, hung = np.zeros((MOST_STEPS, 3)), np.zeros((len(labels), 4))
    sums, first_row = _summed_lines(points, ends, paper, found), len(taken) - len(labels)
    for index in range(len(labels)):  # those that can stay come first
        label, place = labels[index], places[index]
        if place[LENGTH] != LEFT_OUT:
            rect = _rect_of(points, label, place, scale)
            if rect[2] > rect[0] and _is_within(rect, paper, EDGE) and _is_free(rect, taken, False):
                _take(taken, first_row + index, rect)
            else:
                place[LENGTH] = LEFT_OUT
    for index in range(len(labels)):
        label, place, row, to_beat = labels[index], places[index], first_row + index, np.inf
        if place[LENGTH] != LEFT_OUT:
            crossings = _crossings(sums, paper, _rect_of(points, label, place, scale))
            to_beat = CROSSING * crossings + SHORTER * place[LENGTH] - MOVING
        if to_beat > 0:
            _take(taken, row, (np.inf, np.inf, np.inf, np.inf))
            _improve(points, label, place, to_beat, scale, paper, sums, taken, found)
        if place[LENGTH] != LEFT_OUT:
            left, top, right, bottom = rect = _rect_of(points, label, place, scale)
            _take(taken, row, rect)
            x, y, _, _ = _beside(points[int(label[FIRST_ROW]) : int(label[END_ROW])], place[SHARE])
            hung[index, 0], hung[index, 1] = x, y
            hung[index, 2] = ((left + right) / 2 - x) / scale
            hung[index, 3] = ((top + bottom) / 2 - y) / scale
    return hung


def place_labels(
    points: Array,
    ends: Array,
    obstacles: Array,
    labels: Array,
    places: Array,
    paper: Array,
    scale: float,
) -> Array:
    """Change `places` as little as keeps the labels on the paper and clear of all else.

    `points` (n, 2) are those of all lines, and `ends` the row after each line's last. `obstacles`
    (m, 5) are rectangles, each with its slack. Returns (labels, 4): the point that each hangs on,
    and from there to its middle at full size.
    """
    spare = np.full((len(labels), 5), (np.inf, np.inf, np.inf, np.inf, SLACK))
    return _place(points, ends, np.concatenate([obstacles, spare]), labels, places, paper, scale)


def warm_up() -> None:
    """So that no frame has to compile the search."""
    none = np.zeros((0, 5))
    place_labels(none, np.zeros(0, int), none, none, none, np.zeros(4), 1.0)

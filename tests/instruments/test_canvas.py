import numpy as np
import pytest

from vrcanvas.instruments.canvas.curve import Curve, smoothed
from vrcanvas.instruments.canvas.graph import CurveGraph, Spot
from vrcanvas.instruments.canvas.selection import SelectionDrag


def curve(points, start, end):
    return Curve(0, smoothed(np.array(points, float)), start, end)


def dragged(graph, anchor, points):
    drag = SelectionDrag(graph, anchor)
    for x, y in points:
        drag.follow((float(x), float(y)))
    return [(key, round(first, 2), round(last, 2)) for key, first, last in drag.spans(5.0)]


@pytest.fixture
def fork():
    return CurveGraph(
        {
            1: curve([(0, 0), (100, 0)], 0, 1),
            2: curve([(100, 0), (200, 0)], 1, 2),
            3: curve([(100, 0), (100, 100)], 1, 3),
            4: curve([(200, 0), (300, 0)], 2, 4),
            5: curve([(50, -80), (50, 80)], 8, 9),  # merely crosses the first
        }
    )


@pytest.mark.parametrize("seed", range(5))
def test_smoothing_takes_out_tremor_and_keeps_the_ends(seed):
    generator = np.random.default_rng(seed)
    x = np.sort(generator.uniform(0, 400, 90))
    stroke = np.column_stack([x, generator.normal(0, 1.5, 90)])
    points = smoothed(stroke)
    assert np.array_equal(points[[0, -1]], stroke[[0, -1]])
    assert points[3:-3, 1].std() < 0.6 * stroke[:, 1].std()
    spacing = np.linalg.norm(np.diff(points, axis=0), axis=1)
    assert np.ptp(spacing) < 0.02 * spacing.mean()


@pytest.mark.parametrize("seed", range(5))
def test_picking_agrees_with_a_search_of_every_point(seed):
    generator = np.random.default_rng(seed)
    graph = CurveGraph({key: curve(generator.uniform(0, 300, (4, 2)), 0, 0) for key in range(20)})
    shares = np.linspace(0, 1, 1500)
    dense = np.array([[c.at(share)[0] for share in shares] for c in graph.curves.values()])
    for point in generator.uniform(-50, 350, (40, 2)):
        least, spot = np.linalg.norm(dense - point, axis=2).min(), graph.pick(tuple(point), 15.0)
        if spot:
            assert np.linalg.norm(
                graph.curves[spot.curve].at(spot.share)[0] - point
            ) == pytest.approx(least, abs=0.3)
        else:
            assert least > 15


def test_a_drag_crosses_joins_and_takes_the_branch_it_is_led_down(fork):
    assert dragged(fork, Spot(1, 0.2), [(90, 0), (150, 3)]) == [(1, 0.2, 1), (2, 0, 0.5)]
    assert dragged(fork, Spot(1, 0.2), [(120, 0), (103, 60)]) == [(1, 0.2, 1), (3, 0, 0.6)]
    assert dragged(fork, Spot(1, 0.2), [(270, 0)]) == [(1, 0.2, 1), (2, 0, 1), (4, 0, 0.7)]


def test_a_drag_can_back_up_or_run_against_the_arrows(fork):
    assert dragged(fork, Spot(1, 0.2), [(250, 0), (70, 0)]) == [(1, 0.2, 0.7)]
    assert dragged(fork, Spot(2, 0.5), [(250, 0), (30, 0)]) == [(1, 0.3, 1), (2, 0, 0.5)]
    assert dragged(fork, Spot(1, 0.03), [(102, 0)]) == [(1, 0, 1)], "ends snap, and slivers go"


def test_a_drag_never_jumps_where_curves_merely_cross(fork):
    assert dragged(fork, Spot(1, 0.1), [(50, 0), (50, 40)]) == [
        (1, 0.1, pytest.approx(0.5, abs=0.04))
    ]
    angles = np.linspace(-0.6 * np.pi, 0.6 * np.pi, 60) * 1.5
    loop = curve(np.column_stack([30 * angles - 80 * np.sin(angles), 80 * np.cos(angles)]), 0, 1)
    drag, shares = SelectionDrag(CurveGraph({1: loop}), Spot(1, 0.0)), np.linspace(0, 1, 200)
    for share in shares:
        x, y = loop.at(share)[0]
        drag.follow((x + 3, y + 3))
        assert drag.head.share == pytest.approx(share, abs=0.03)

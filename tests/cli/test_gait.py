import numpy as np
import pytest

import vrcanvas
from vrcanvas.cli.main import main
from vrcanvas.engine.body import body_of
from vrcanvas.instruments.gait.shape import PRESETS

TROT = [
    "gait",
    "--shape",
    "horse",
    "--gait",
    "10",
    "--weight",
    "0",
    "--age",
    "0",
    "--cycles",
    "4",
    "--fps",
    "120",
    "-o",
]
TOES = ["LeftFrontToe", "RightFrontToe", "LeftHindToe", "RightHindToe"]


def test_a_trot_travels_forward_on_planted_toes(tmp_path, checker):
    assert main([*TROT, str(tmp_path / "trot.bvh")]) == 0
    motion = checker.read(tmp_path / "trot.bvh", 0.01)
    assert [motion.names[foot] for foot in motion.feet()] == TOES and len(motion.positions) % 4 == 1
    assert motion.positions[-1, 0] - motion.positions[0, 0] == pytest.approx((0, 0, 9.87), abs=0.02)
    assert checker.slide(motion) < 0.02 and checker.pop(motion) < 250

    assert (
        main(
            [
                "gait",
                "--settings",
                str(tmp_path / "trot.bvh.gait"),
                "--fps",
                "120",
                "--cycles",
                "4",
                "--in-place",
                "-o",
                str(tmp_path / "a.glb"),
            ]
        )
        == 0
    )
    again = vrcanvas.load(tmp_path / "a.glb")
    assert again.frames == len(motion.positions) and np.ptp(again.root[:, 1]) < 0.01
    assert again.skeleton.model and again.skeleton.anatomy.on_all_fours


@pytest.mark.parametrize("shape", [name for name in PRESETS if name != "horse"])
def test_every_shape_has_a_skinned_body(shape, tmp_path):
    assert (
        main(
            [
                "gait",
                "--shape",
                shape.title(),
                "--gait",
                "20",
                "--fps",
                "24",
                "-o",
                str(tmp_path / "a.glb"),
            ]
        )
        == 0
    )
    (part,) = body_of(vrcanvas.load(tmp_path / "a.glb").skeleton).parts
    assert len(part.vertices) > 5000 and part.vertices[:, 16:20].sum(axis=1) == pytest.approx(
        1, abs=1e-3
    )


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--gait 21", "from 0 to 20"),
        ("--weight=-51", "from -50 to 50"),
        ("--age nan", "from -50 to 50"),
        ("--speed 3", "from 0 to 2"),
        ("--cycles 0", "from 1 to 1000"),
        ("--cycles 1.5", "whole number"),
        ("--shape cow", "horse, zebra"),
        ("--lead both", "left, right"),
        ("--settings nowhere.gait", "cannot read it"),
    ],
)
def test_bad_values_name_their_range(flags, why, tmp_path, capsys):
    assert main(["gait", *flags.split(), "-o", str(tmp_path / "a.bvh")]) == 1
    assert why in capsys.readouterr().err and not list(tmp_path.glob("a.*"))

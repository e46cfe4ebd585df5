"""Damaged rows, rows that span blocks, and names that BVH cannot hold."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import vrcanvas
from tests.support.bvh import TEXT, in_file_space, random_file
from vrcanvas.formats.bvh import rows, writer


@pytest.fixture
def walk(tmp_path, clips):
    """Its header and its rows, of which the first is a T-pose."""
    vrcanvas.save(replace(clips["walk"], leads_with_rest=True), tmp_path / "walk.bvh")
    lines = (tmp_path / "walk.bvh").read_text().splitlines()
    start = len(lines) - clips["walk"].frames - 1
    return lines[:start], lines[start:]


def loaded(tmp_path, lines, ending="\n", **options):
    (tmp_path / "a.bvh").write_bytes(ending.join(lines).encode())
    return vrcanvas.load(tmp_path / "a.bvh", **options)


@pytest.mark.parametrize("seed", range(12))
def test_damaged_rows_are_bridged_and_named(tmp_path, monkeypatch, clips, walk, seed):
    dice, (header, body) = np.random.default_rng(seed), walk
    monkeypatch.setattr(rows, "BLOCK", int(dice.integers(100, 9000)))
    damaged = sorted({seed + 1, *dice.integers(20, 190, 2).tolist(), 100, 101})
    for row in damaged:
        numbers = body[row].split()
        if dice.random() < 0.2:
            numbers.insert(5, "77")
        else:
            del numbers[dice.integers(1, 30) : dice.integers(30, 90)]
        body[row] = " ".join(numbers)
    clip = loaded(tmp_path, header + body, ["\n", "\r\n", "\r"][seed % 3])
    named = ", ".join(str(len(header) + 1 + row) for row in damaged)
    (warning,) = clip.warnings
    assert warning.startswith(f"lines {named}: ") and "bridged" in warning
    errors = np.abs(clip.points() - clips["walk"].points()).max(axis=(1, 2))
    assert errors[1:].max() < 0.02 and np.delete(errors, np.subtract(damaged, 1)).max() < 1e-4
    assert errors[0] < 0.08, "beside the T-pose, the next frame is held"


def test_a_row_is_bridged_the_short_way_round(tmp_path):
    header = TEXT[: TEXT.index("1.5 90")].splitlines()
    turns = [f"0 90 0 {angle} 0 0 0 0 0 0 0 0" for angle in (170, -170)]
    clip = loaded(tmp_path, [*header, turns[0], "0 90", turns[1]])
    assert clip.world_positions()[1, 1] == pytest.approx((0, 0, 0.595), abs=1e-5)


def test_a_damaged_first_row_takes_the_next(tmp_path):
    clip = loaded(tmp_path, [TEXT.replace("1.5 90.0 ", "")])
    assert clip.frames == 3 and np.array_equal(clip.points()[0], clip.points()[1])


def test_a_row_broken_in_two_or_two_run_together_lose_nothing(tmp_path, clips, walk):
    header, body = walk
    body[50] = body[50].replace(" ", "\n", 1)
    body[90:92] = [" ".join(body[90:92])]
    clip = loaded(tmp_path, header + body)
    assert not clip.warnings and np.allclose(clip.points(), clips["walk"].points(), atol=1e-4)


def test_a_file_of_mostly_damaged_rows_is_refused(tmp_path, walk):
    header, body = walk
    body[10:150] = ["1 2 3"] * 140
    with pytest.raises(ValueError, match=f"line {len(header) + 11}: 3 numbers.*140 of the 200"):
        loaded(tmp_path, header + body)


@pytest.mark.parametrize("seed", range(6))
def test_the_size_of_a_block_changes_nothing(tmp_path, monkeypatch, seed):
    text, expected = random_file(np.random.default_rng(seed))
    monkeypatch.setattr(rows, "BLOCK", 37 * seed + 1)
    clip = loaded(tmp_path, [text, "\0\0"], units="cm", up="y")
    assert np.allclose(in_file_space(clip), expected, atol=2e-3)


def test_a_joint_that_begins_to_slide_late_was_still_before(tmp_path, monkeypatch):
    text = TEXT.replace("CHANNELS 3", "CHANNELS 4 Yposition", 1)
    body = [f"0 90 0 0 0 0 {height} 0 0 0 0 0 0" for height in (30.5, 30.5, 40.5)]
    monkeypatch.setattr(rows, "BLOCK", 1)
    clip = loaded(tmp_path, [*text[: text.index("1.5 90")].splitlines(), *body])
    assert clip.world_positions()[:, 1, 2] == pytest.approx([1.205, 1.205, 1.305])


def test_reading_takes_little_more_memory_than_the_clip(tmp_path, walk):
    header, body = walk
    loaded(tmp_path, header + body)  # so that the kernels are loaded
    (tmp_path / "long.bvh").write_text("\n".join(header + body[1:] * 400))
    tracemalloc.start()
    try:
        clip = vrcanvas.load(tmp_path / "long.bvh")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (tmp_path / "long.bvh").stat().st_size > 50e6
    assert peak < clip.rotations.nbytes + clip.root.nbytes + 40e6


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("{", "("),
        ("}", ")"),
        ("arm{1}", "arm(1)"),
        ("two\nlines", "two_lines"),
        ("a\0b\u2028c", "a_b_c"),
        ("\ud800", "_"),
        (" ", "joint1"),
        ("Hips", "Hips_2"),
        (" Head", "Head_2"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*cannot hold every joint")
def test_any_name_writes_a_file_that_can_be_read(tmp_path, checker, name, written):
    clip = loaded(tmp_path, [TEXT])
    assert writer.renamed(clip.skeleton) is None
    skeleton = replace(clip.skeleton, names=["Hips", name, "Head"])
    vrcanvas.save(replace(clip, skeleton=skeleton), tmp_path / "out.bvh")
    again = vrcanvas.load(tmp_path / "out.bvh")
    assert again.skeleton.names == checker.read(tmp_path / "out.bvh").names
    assert again.skeleton.names == ["Hips", written, "Head"]
    assert np.allclose(again.points(), clip.points(), atol=1e-6)
    assert f"{name!r} is written as {written!r}" in writer.renamed(skeleton)


@pytest.mark.parametrize("name", ["{", "}", "arm {1}"])
def test_a_brace_is_of_the_name_if_the_next_line_opens_the_joint(tmp_path, name):
    assert loaded(tmp_path, [TEXT.replace("Chest", name)]).skeleton.names[1] == name


def test_a_short_row_beside_a_long_one_is_not_taken_for_a_wrapped_one(tmp_path, clips):
    vrcanvas.save(walk := clips["walk"][:40], path := tmp_path / "a.bvh")
    lines = path.read_text().splitlines()
    lines[-20], lines[-19] = lines[-20].partition(" ")[2], f"{lines[-19]} 0"
    path.write_text("\n".join(lines))
    read = vrcanvas.load(path)
    assert "bridged" in read.warnings[0]
    assert read.world_positions() == pytest.approx(walk.world_positions(), abs=0.02)

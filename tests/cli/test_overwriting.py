"""No command replaces a file that it reads, a project or a recording."""

import json
import shutil
import stat
from pathlib import Path

import pytest

import vrcanvas
from tests.support import needs, studios
from vrcanvas.cli.main import main
from vrcanvas.formats import clips
from vrcanvas.motion.builtin import locomotion

FIXTURES = needs.ROOT / "tests" / "fixtures"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dir").mkdir()
    for name in ("walk.bvh", "hero.glb", "dir/fox.bvh", "dir/fox.glb", "dir/run.bvh"):
        vrcanvas.save(locomotion.walk()[:20], name)
    shutil.copyfile(FIXTURES / "version-1.vrcanvas", "real.vrcanvas")
    shutil.copyfile(FIXTURES / "version-1.input", "job.input")
    opening = {"t": 0, "events": [["open", ["walk.bvh"], None, None]]}
    with Path("opens.input").open("w") as recording:
        print(
            '{"format": "vrcanvas-input", "version": 1}',
            json.dumps(opening),
            sep="\n",
            file=recording,
        )
    Path("path.csv").write_text("0,0\n0,3\n")
    for link, target in {
        "link.glb": "hero.glb",
        "project.glb": "real.vrcanvas",
        "job.png": "job.input",
        "path.bvh": "path.csv",
        "walk.png": "walk.bvh",
        "frame2.png": "real.vrcanvas",
        "same": "dir",
    }.items():
        Path(link).symlink_to(target)
    Path("hard.bvh").hardlink_to("walk.bvh")
    shutil.copyfile("real.vrcanvas", "renamed.bvh")


def everything():
    return {path: path.read_bytes() for path in Path().glob("[!.]*/*") if path.is_file()} | {
        path: path.read_bytes() for path in Path().iterdir() if path.is_file()
    }


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("demo -o real.vrcanvas", "a project"),
        ("convert walk.bvh project.glb", "a project"),
        ("convert walk.bvh renamed.bvh", "a project"),
        ("--headless --vr off --osc-port off --record job.input", "a recording"),
        ("replay opens.input --screenshot job.png", "a recording"),
        ("convert walk.bvh hero.glb --onto hero.glb", "reads that file"),
        ("convert walk.bvh link.glb --onto hero.glb", "reads that file"),
        ("convert walk.bvh dir/../walk.bvh --fps 30", "reads that file"),
        ("convert walk.bvh hard.bvh", "reads that file"),
        ("convert dir dir/fox.glb", "reads that file"),
        ("convert dir same", "reads that file"),
        ("splice dir/run.bvh walk.bvh -o walk.bvh", "reads that file"),
        ("graph dir --follow path.csv -o dir/run.bvh", "reads that file"),
        ("graph dir --follow path.csv -o path.bvh", "reads that file"),
        ("render walk.bvh -o walk.png", "reads that file"),
        ("render walk.bvh -o frame#.png --size 32x32", "a project"),
        ("replay opens.input --screenshot walk.png", "reads that file"),
    ],
)
def test_it_is_refused_and_nothing_changes(capsys, command, why):
    before = everything()
    assert main(command.split()) == 1
    assert why in capsys.readouterr().err and everything() == before


@pytest.mark.parametrize("source", ["--shape horse.glb", "--settings horse.glb.gait"])
def test_a_gait_does_not_replace_what_it_starts_from(capsys, source):
    assert main(["gait", "-o", "horse.glb"]) == 0
    before = everything()
    assert main(["gait", *source.split(), "--speed", "1.5", "-o", "horse.glb"]) == 1
    assert "reads that file" in capsys.readouterr().err and everything() == before


def test_a_gltfs_texture_is_one_of_its_inputs(capsys, data):
    shutil.copytree(data / "gltf" / "InterpolationTest", "model")
    Path("picture.png").symlink_to("model/InterpolationTest_img0.jpg")
    before = everything()
    assert main(["render", "model/InterpolationTest.gltf", "-o", "picture.png"]) == 1
    assert "reads that file" in capsys.readouterr().err and everything() == before


def test_a_folder_converted_into_itself_keeps_every_source(capsys):
    before = everything()
    assert main(["convert", "dir", "dir", "--format", "glb"]) == 1
    assert "dir/fox.glb: this command reads that file" in capsys.readouterr().err
    after = everything()
    assert before.items() <= after.items()
    assert after.keys() - before.keys() == {Path("dir/run.glb"), Path("same/run.glb")}


@pytest.mark.parametrize("words", ["dir/library.glb", "dir/out", "dir --format glb"])
def test_a_batch_does_not_read_its_own_last_output(words):
    Path("dir/fox.glb").unlink()
    command = ["convert", "dir", *words.split()]
    assert main(command) == 0
    first = set(Path("dir").rglob("*"))
    assert main([*command, "--fps", "30"]) == 0
    assert set(Path("dir").rglob("*")) == first
    outputs = [path for path in first if path.suffix == ".glb" or path.parent.name == "out"]
    assert [clip.fps for path in outputs for clip in clips.load_all(path)] == [30, 30]


def test_an_output_that_has_been_worked_on_since_is_a_source():
    assert main(["convert", "dir", "dir/library.glb"]) == 0
    shutil.copyfile("hero.glb", "dir/library.glb")
    assert main(["convert", "dir", "dir/library.glb"]) == 1
    assert Path("dir/library.glb").read_bytes() == Path("hero.glb").read_bytes()


def test_an_ordinary_output_is_replaced_and_keeps_its_permissions():
    Path("hero.glb").chmod(0o640)
    assert main(["convert", "walk.bvh", "link.glb", "--fps", "30"]) == 0
    assert vrcanvas.load("hero.glb").fps == 30 and Path("link.glb").is_symlink()
    assert stat.S_IMODE(Path("hero.glb").stat().st_mode) == 0o640


def test_a_recording_replaces_no_earlier_copy_and_a_failed_start_leaves_none(tmp_path):
    shutil.copyfile("real.vrcanvas", earlier := tmp_path / "new.input.1.vrcanvas")
    with pytest.raises(ValueError, match="as a project"):
        studios.live(project=tmp_path / "walk.bvh", record=tmp_path / "new.input").__enter__()
    with studios.live(project=tmp_path / "other.vrcanvas", record=tmp_path / "new.input"):
        pass
    assert earlier.read_bytes() == Path("real.vrcanvas").read_bytes()
    assert main(["replay", "new.input"]) == 0

import re

import numpy as np
import pytest

import vrcanvas
from tests.support.bvh import TEXT, in_file_space, random_file
from vrcanvas.formats.bvh import header, reader, rows


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / "clip.BVH"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return vrcanvas.load(path, **options)

    return load


def test_known_values(load):
    clip = load(TEXT)
    assert (clip.fps, clip.skeleton.names, clip.warnings) == (30, ["Hips", "Chest", "Head"], ())
    expected = [(0.015, 0.02, 0.9), (0.015, 0.02, 1.205), (-0.1875, 0.02, 1.205)]
    assert np.allclose(clip.world_positions()[0], expected, atol=1e-6)


@pytest.mark.parametrize("seed", range(25))
def test_any_mix_of_channels_matches_scipy(load, seed):
    text, expected = random_file(np.random.default_rng(seed))
    clip = load(text, units="cm", up=["x", "y", "z", "-x", "-y", "-z"][seed % 6])
    assert np.allclose(in_file_space(clip), expected, atol=2e-3)


AS_PEOPLE_SAVE = {
    "BOM": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 BE": b"\xfe\xff" + TEXT.encode("utf-16-be"),
    "UTF-16 LE unmarked": TEXT.encode("utf-16-le"),
    "UTF-16 BE unmarked": TEXT.encode("utf-16-be"),
    "UTF-32": TEXT.encode("utf-32"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "CRCRLF": TEXT.replace("\n", "\r\r\n"),
    "lower case": TEXT.lower(),
    "upper case": TEXT.upper(),
    "tabs": TEXT.replace(" ", "\t"),
    "no-break spaces": TEXT.replace(" ", "\xa0"),
    "no-break spaces in a code page": TEXT.replace(" ", "\xa0").encode("cp1252"),
    "minus signs": TEXT.replace("-", "−").replace("OFFSET 0.0 0.0 0.0", "OFFSET −0.0 0.0 0.0"),
    "blank lines": "\n \n" + TEXT.replace("\n", " \n\n"),
    "decimal commas": TEXT.replace(".", ","),
    "no last newline": TEXT.rstrip(),
    "padding": TEXT + "\x1a\0\0",
    "braces on the line": re.sub(r"\n\s*\{", "{", TEXT),
    "one line of header": TEXT.replace("\n", " ", 23),
    "tight labels": TEXT.replace(": ", ":"),
    "loose labels": TEXT.replace(": ", " : "),
    "comments": "# made by a tool\n" + TEXT.replace("MOTION", "// poses\nMOTION"),
    "wrapped rows": TEXT.replace("-2.0 ", "-2.0\n"),
    "plus signs": TEXT.replace(" 90.0", " +90."),
    "long digits": TEXT.replace("1.5 ", "1.50000000000000000000000000001 "),
}


@pytest.mark.parametrize("way", AS_PEOPLE_SAVE)
def test_a_file_reads_the_same_however_it_was_saved(load, way):
    clean, clip = load(TEXT), load(AS_PEOPLE_SAVE[way])
    assert np.array_equal(clip.points(), clean.points())
    assert [name.title() for name in clip.skeleton.names] == clean.skeleton.names
    assert (clip.fps, clip.warnings) == (30, ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "name", ["Upper  Chest", "rig:Chest", "Poitrine é", "007", "MOTION", "End Site", "1,5"]
)
def test_names_stay_as_written(load, tmp_path, name, encoding):
    clip = load(TEXT.replace("Chest", name).encode(encoding))
    vrcanvas.save(clip, tmp_path / "out.bvh")
    assert clip.skeleton.names[1] == vrcanvas.load(tmp_path / "out.bvh").skeleton.names[1] == name


@pytest.mark.parametrize(
    ("written", "fps"),
    [
        (".0083333", 120),
        ("0.0333", 30),
        ("0.033367", 30000 / 1001),
        ("0.04", 25),
        ("0.03", 100 / 3),
        ("1", 1),
        ("1e-2", 100),
    ],
)
def test_rounded_frame_times_give_the_usual_rate(load, written, fps):
    assert load(TEXT.replace("0.033333", written)).fps == pytest.approx(fps, rel=1e-12)


@pytest.mark.parametrize(
    ("text", "frames", "warning"),
    [
        (TEXT.replace("Frames: 3", "Frames: 9"), 3, "line 22: the header says 9 frames"),
        (TEXT.replace("Frames: 3", "Frames: 0"), 3, "holds 3"),
        (TEXT[:-20], 2, "line 26: the last row is cut off"),
        (TEXT[: TEXT.index("e1") + 1], 2, "line 26: the last row is cut off"),
        (TEXT.replace("10.5 ", ""), 3, "line 25: the row does not have 12 numbers"),
        (TEXT + "-", 3, "line 27: the last row is cut off"),
        (TEXT.replace("Head", "Chest"), 3, "more than one joint is named 'Chest'"),
    ],
)
def test_small_faults_warn(load, text, frames, warning):
    clip = load(text)
    assert clip.frames == frames
    assert len(clip.warnings) == 1 and warning in clip.warnings[0]


def nested(joints, closed):
    opening = "JOINT j {\nOFFSET 0 1 0\nCHANNELS 0\n" + "}\n" * closed
    return "HIERARCHY\nROOT r {\n" + opening * joints


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: the file is empty"),
        (b"\xef\xbb\xbf \n", "line 1: the file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "line 1: expected HIERARCHY"),
        (bytes(4096), "line 1: this is binary"),
        ("Dear diary", "line 1: expected HIERARCHY, found 'Dear'"),
        (TEXT[:150], "line 8: .*cut short"),
        (TEXT[: TEXT.index("1.5 90")], "line 23: no whole frame"),
        (TEXT[: TEXT.index("-2.0")], "line 24: no whole frame"),
        (TEXT.replace("10.5", "NaN"), "line 25: 'NaN' is not a finite number"),
        (TEXT.replace("10.5", "-1.#IND"), "line 25: '-1.#IND'"),
        (TEXT.replace("10.5", "1e999"), "line 25: '1e999'"),
        (TEXT.replace("10.5", "1,000.5"), "line 25: '1,000.5'"),
        (TEXT.replace("10.5", "abc").replace("\n", "\r"), "line 25: 'abc'"),
        (TEXT.replace("10.5", "abc").replace("\n", "\r\n").encode("utf-16"), "line 25: 'abc'"),
        (TEXT[:-4] + "nan", "line 26: 'nan'"),
        (TEXT.replace("-2.0 ", ""), "line 24: 11 numbers, but the CHANNELS add up to 12"),
        (TEXT.replace("30.5", "inf"), "line 8: expected a finite number for OFFSET"),
        (TEXT.replace("Yposition", "Wposition"), "line 5: expected a channel"),
        (TEXT.replace("0.033333", "0"), "line 23: a frame time of 0"),
        (TEXT.replace("Frames: 3", "Frames: 99999999999"), "line 22: .*limit is 1,000,000"),
        (TEXT.replace("MOTION", "ROOT Other"), "line 21: a second ROOT"),
        (nested(5000, closed=False), "line 384: joints nest deeper than 128"),
        (nested(5000, closed=True), "line 4095: more than 1024 joints"),
    ],
    ids=lambda value: value[-28:] if isinstance(value, str) else "bytes",
)
def test_bad_files_name_the_file_the_line_and_a_remedy(load, content, message):
    with pytest.raises(ValueError, match=rf"^\S*clip\.BVH: {message}[^\n]*$") as caught:
        load(content)
    assert ";" in str(caught.value)


def test_limits_on_size_and_frames(load, monkeypatch):
    monkeypatch.setattr(rows, "MAX_JOINT_FRAMES", 6)
    with pytest.raises(ValueError, match="line 26: more than 2 frames"):
        load(TEXT)
    with pytest.raises(ValueError, match="no motion in the first 4 MB"):
        load("x" * (header.MAX_HEADER_BYTES + 1))
    monkeypatch.setattr(reader, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="the limit"):
        load(TEXT)


def test_damage_never_gives_anything_but_a_clip_or_an_error(load):
    generator, loaded = np.random.default_rng(0), 0
    for _ in range(400):
        data = bytearray(TEXT.encode())
        at = generator.integers(len(data))
        data[at : at + generator.integers(4)] = (
            generator.choice(list(b"019.-e {}\n\0\xff"), 2).astype("u1").tobytes()
        )
        try:
            assert np.isfinite(load(bytes(data)).world_positions()).all()
            loaded += 1
        except ValueError as error:
            assert re.search(r": line \d+: ", str(error))
    assert 20 < loaded < 380


@pytest.mark.parametrize("adds", [False, True])
def test_position_channels_replace_offsets_or_add_to_them(load, adds):
    text = TEXT.replace("CHANNELS 3", "CHANNELS 6 Xposition Yposition Zposition")
    head, _ = text.split("1.5 90.0")
    chest, neck = (1, 0) if adds else (31.5, 20.25)
    clip = load(head + f"0 90 0 0 0 0 0 {chest} 0 0 0 0 0 {neck} 0 0 0 0\n" * 3)
    assert clip.world_positions()[0, :, 2] == pytest.approx([0.9, 1.215, 1.4175])

import numpy as np
import pytest

import vrcanvas
from vrcanvas.cli.main import main
from vrcanvas.errors import UserError
from vrcanvas.formats import paths

CLEAN = np.array([[1.5, 2.0], [1.5, 5.25], [-2.5, 8.0]])
SAVED = {
    "plain": b"1.5,2\n1.5,5.25\n-2.5,8",
    "header": b"x,z\n1.5,2\n1.5,5.25\n-2.5,8\n",
    "swapped": b"Z (m),X (m),note\n2,1.5,go\n5.25,1.5,\n8,-2.5,stop\n",
    "german": "\ufeffx;z\r\n;\r\n1,5;2\r\n\r\n1,5;5,25\r\n-2,5;8\r\n;\r\n".encode(),
    "quoted": b'"1,5","2"\r"1,5","5,25"\r"-2,5","8"\r',
    "unicode": "x\tz\r\n1,5\t2\r\n1,5\t5,25\r\n−2,5\t8\r\n".encode("utf-16"),
    "excel": b"sep=;\n;1.5;2;\n;1.5;5.25;\n;-2.5;8.0E+00;\n",
    "spaced": b"1.5, 2\n,\n 1.5, 5.25 \n-2.5 , 8\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_path_reads_the_same_however_it_was_saved(name, tmp_path):
    (tmp_path / "path.csv").write_bytes(SAVED[name])
    assert paths.read(tmp_path / "path.csv")[0] == pytest.approx(CLEAN * (1, -1))


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "two points"),
        ("x,z\n1,2", "two points"),
        ("0,0\n1,nan", "line 2: 'nan'"),
        ("0,0\n\n1,\n2,2", "line 3: z is missing"),
        ("0,0,0\n1,0,1", "line 1 has 3 values"),
        ("0,0\n1e9,1", "line 2: '1e9'"),
        ("x,z\n#DIV/0!,0\n4,0\n4,4", "line 2: '#DIV/0!'"),
        ("#N/A,#N/A\n4,0\n4,4", "line 1: '#N/A'"),
        ("PK\0\0\0\0\3", "not text"),
    ],
)
def test_a_bad_path_names_its_line(text, why, tmp_path):
    (tmp_path / "path.csv").write_text(text)
    with pytest.raises(UserError, match=why):
        paths.read(tmp_path / "path.csv")


def test_graph_follows_a_path_on_the_first_clips_skeleton(data, checker, tmp_path, capsys):
    walks, out = sorted(map(str, (data / "cmu").glob("16_1*walk*"))), tmp_path / "out.bvh"
    (path := tmp_path / "path.csv").write_bytes(SAVED["german"])
    assert main(["graph", *walks, "--mirror", "--follow", str(path), "-o", str(out)]) == 0
    motion = checker.read(out, 0.056444)
    assert motion.names == checker.read(walks[0]).names and motion.fps == pytest.approx(
        120, abs=0.1
    )
    assert motion.positions[[0, -1], 0, ::2] == pytest.approx(CLEAN[[0, -1]], abs=0.01)
    assert vrcanvas.load(out).skeleton.offsets == pytest.approx(
        vrcanvas.load(walks[0]).skeleton.offsets, abs=1e-5
    )

    path.write_text("0,0\n0,2\n0,4\n0.1,1\n")
    assert main(["graph", *walks, "--follow", str(path), "-o", str(tmp_path / "no.bvh")]) == 1
    assert "line 3: the path doubles back" in capsys.readouterr().err
    assert not (tmp_path / "no.bvh").exists()
    assert main(["graph", *walks]) == 0 and "actions, joined at" in capsys.readouterr().out

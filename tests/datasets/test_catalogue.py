import gzip
import lzma
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import pytest
from support import shared

import fimbench
from fimbench.datasets import files
from fimbench.datasets.entries import PARTS


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "cache_folder", lambda: tmp_path / "cache" / "datasets")
    monkeypatch.setenv("FIMBENCH_OFFLINE", "1")
    monkeypatch.setenv("FIMBENCH_DATA", str(tmp_path / "own"))
    (tmp_path / "own" / "deep").mkdir(parents=True)
    return tmp_path / "cache"


@pytest.fixture
def mirror(monkeypatch):
    """A server that promises `promised` bytes and sends `body`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(server.status)
            self.send_header("Content-Length", str(server.promised or len(server.body)))
            self.end_headers()
            self.wfile.write(server.body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.promised, server.body = [], 200, None, b""
        Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("FIMBENCH_MIRROR", f"http://127.0.0.1:{server.server_port}/data/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("FIMBENCH_OFFLINE")
        yield server
        server.shutdown()


def text(name):
    return lzma.decompress(shared(f"data/fimi/{name}.dat.xz").read_bytes())


def lines(raw):
    return [tuple(sorted(map(int, line.split()))) for line in raw.splitlines()]


def test_a_download_is_checked_by_content_and_made_once(mirror):
    mirror.body = text("chess").replace(b" \n", b"\r\n")
    assert list(fimbench.dataset("chess")) == list(fimbench.dataset("Chess")) == lines(mirror.body)
    assert len(fimbench.dataset("chess-first10")) == 10
    assert mirror.asked == ["/data/chess.dat"]


@pytest.mark.parametrize("fault", ["cut off", "short", "altered", "a web page", "missing"])
def test_a_bad_download_leaves_nothing(mirror, cache, fault):
    whole = text("chess")
    mirror.body = {
        "short": whole[:-200],
        "altered": whole.replace(b"1 3", b"2 3", 1),
        "a web page": b"<html>Please log in</html>",
    }.get(fault, whole[:5000])
    mirror.promised = len(whole) if fault == "cut off" else None
    mirror.status = 404 if fault == "missing" else 200
    with pytest.raises(fimbench.Unavailable, match=r"Could not download.*Put chess\.dat"):
        fimbench.dataset("chess")
    assert not [path for path in cache.rglob("*") if path.is_file()]


def test_offline_nothing_is_asked_and_the_message_says_what_to_put_where(mirror, monkeypatch):
    monkeypatch.setenv("FIMBENCH_OFFLINE", "1")
    with pytest.raises(fimbench.Unavailable, match=r"Put kosarak\.dat.*datasets.*FIMBENCH_DATA"):
        fimbench.dataset("kosarak-first100")
    assert not mirror.asked


def test_a_part_is_cut_from_a_compressed_file_in_a_subfolder(tmp_path):
    (tmp_path / "own/deep/mushroom.dat.gz").write_bytes(gzip.compress(text("mushroom")))
    part = fimbench.dataset("mushroom-first50")
    assert list(part) == lines(text("mushroom"))[:50]
    assert part.item_counts().all()
    assert "a part: the first 50 of 8,124 rows" in part.describe()


def test_a_part_is_not_taken_for_the_whole(tmp_path):
    (tmp_path / "own/accidents.dat").write_bytes(text("accidents-first2125"))
    with pytest.raises(fimbench.FimbenchError, match="2,125 rows and not 340,183"):
        fimbench.dataset("accidents")


def test_the_rebuilt_part_is_made_from_pumsb(tmp_path):
    (tmp_path / "own/pumsb-first4334.dat").write_bytes(text("pumsb-first4334"))
    name = "pumsb_star-first4334-rebuilt"
    assert list(fimbench.dataset(name)) == lines(text(name))


@pytest.mark.parametrize("name", [*PARTS, "T10I4D100K", "retail", "connect"])
def test_the_reference_copies_pass_their_checks(name, monkeypatch):
    monkeypatch.setenv("FIMBENCH_DATA", str(shared("data")))
    data = fimbench.dataset(name)
    assert len(data.ids) == sum(len(set(line.split())) for line in text(name).splitlines())
    assert ("a part" in data.describe()) == ("first" in name)
    assert ("synthetic" in data.describe()) == name.startswith("T")


def test_discharges_match_an_independent_reading_and_have_names(monkeypatch):
    monkeypatch.setenv("FIMBENCH_DATA", str(shared("data")))
    expected = lzma.decompress(shared("data/medical/nhds2010-dx3-6341.dat.xz").read_bytes())
    data = fimbench.dataset("discharges-6341")
    assert [tuple(int(item[:3]) for item in row) for row in data] == lines(expected)
    assert "428 Heart failure" in data.items
    assert all(len(item) > 4 for item in data.items)


def test_quest_rows_are_seeded_well_formed_and_called_synthetic():
    data = fimbench.dataset("T10I4D120K")  # more than one block
    assert len(data) == 120_000 and "synthetic" in data.describe()
    assert data.lengths.min() > 0 and data.lengths.mean() == pytest.approx(10, rel=0.05)
    rising = np.diff(data.ids) > 0
    rising[data.offsets[1:-1] - 1] = True
    assert rising.all()
    start = list(data.take(np.arange(500)))
    assert list(fimbench.dataset("t10i4d500")) == start != list(fimbench.dataset("T10I4D500S1"))


def test_quest_rows_hold_patterns():
    data = fimbench.dataset("T10I4D5KN100L20")
    held = np.zeros((len(data), len(data.items)))
    held[np.repeat(np.arange(len(data)), data.lengths), data.ids] = 1
    # Independent items would stay under 0.06.
    assert (np.corrcoef(held.T) - np.eye(len(data.items))).max() > 0.3


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ches", "Did you mean 'chess'"),
        ("chess-first9999", "Unknown data set"),
        ("T10I4D9000000M", "do not fit in memory"),
        ("T10I4KD10", "limited to 100"),
    ],
)
def test_bad_names_are_refused(name, message):
    with pytest.raises(fimbench.FimbenchError, match=message):
        fimbench.dataset(name)


def test_listing_is_light():
    code = (
        "import sys; from fimbench.datasets import catalogue as c;"
        "assert all(map(c.is_known, c.names())) and not {'numba', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

"""Downloads, from a server on loopback."""

import email.utils
import functools
import hashlib
import http.server
import os
import random
import re
import signal
import socket
import subprocess
import threading
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from cervibench.datasets import download
from cervibench.datasets.builtin import annocerv, herlev
from cervibench.errors import InputError
from checking import fetched
from project import Project
from ranges import serving_ranges

NOW = 1_800_000_000
CHUNK = 1 << 16
LARGE = random.Random(0).randbytes(6 * CHUNK)


class Handler(http.server.SimpleHTTPRequestHandler):
    """Serves a folder. `server.faults` maps the end of a path to the faults that its next requests meet."""

    def do_GET(self):
        self.server.requests.append(self.path)
        pending = next((faults for end, faults in self.server.faults.items() if self.path.endswith(end)), [])
        fault = pending.pop(0) if pending else None
        if fault is None:
            return super().do_GET()
        if isinstance(fault, int):
            return self.send_error(fault)
        if isinstance(fault, tuple):
            self.send_response(fault[0])
            self.send_header("Retry-After", fault[1])
            return self.end_headers()
        self.send_response(200)
        self.send_header("Content-Length", "13" if fault == "html" else "100000")
        self.end_headers()
        self.wfile.write(b"<html></html>")
        if fault == "stall":
            self.server.stalled.set()
            time.sleep(3)

    def log_message(self, *_):
        pass


def fetch_herlev(folder, urls=(), archives=()):
    fetched(herlev.Herlev(modality="cytology", location=str(folder), urls=tuple(urls), local_archives=archives))


def fetch_annocerv(folder, url):
    addresses = annocerv.Addresses(images=url, scores=url)
    fetched(annocerv.AnnoCerv(modality="colposcopy", location=str(folder), addresses=addresses))


@contextmanager
def serving(folder):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        server.faults, server.requests, server.stalled = {}, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server(shared, monkeypatch):
    monkeypatch.setattr(download, "RETRY", download.RETRY.new(backoff_factor=0))
    with serving(shared / "data") as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    """The seconds that would have been slept, by a clock that stands at NOW."""
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    monkeypatch.setattr(time, "time", lambda: NOW)
    return slept


@pytest.mark.parametrize(
    ("faults", "expected", "announced"),
    [
        ([(429, "7"), (503, "300")], [7, 300], True),
        ([(429, email.utils.formatdate(NOW + 90, usegmt=True))], [90], True),
        ([429, (429, "soon")], [60, 60], True),
        ([(429, email.utils.formatdate(NOW - 90, usegmt=True)), (429, "0")], [1], False),
        ([503] * 5, [1, 2, 4, 8], False),
    ],
)
def test_a_busy_server_is_waited_for(tmp_path, waits, capfd, faults, expected, announced):
    (tmp_path / "file").write_text("content")
    with serving(tmp_path) as server:
        server.faults["file"] = list(faults)
        assert download.Downloader().get(f"{server.url}/file", tmp_path / "copy", Path.read_text) == "content"
    assert waits == expected
    assert re.findall(r"waiting (\d+) s", capfd.readouterr().err) == [str(wait) for wait in expected if announced]


@pytest.mark.parametrize(
    ("faults", "expected", "message"),
    [([(429, "301")], [], "Retry-After: 301, and the longest wait is 300 s"), ([(429, "9")] * 6, [9] * 5, "Too Many")],
)
def test_waiting_is_bounded_and_a_rerun_goes_on(tmp_path, waits, faults, expected, message):
    scores = tmp_path / "upstream" / annocerv.SCORES
    scores.parent.mkdir(parents=True)
    scores.write_text("5\n" * 100)
    with serving(tmp_path / "upstream") as server:
        for _ in range(2):
            server.faults[".jpg"] = list(faults)
            with pytest.raises(InputError, match=f"{message}.*\n.*a rerun goes on from there"):
                fetch_annocerv(tmp_path / "copy", server.url)
    assert waits == expected * 2
    assert server.requests.count(f"/{annocerv.SCORES}") == 1


def test_herlev_retries_and_uses_the_mirror(server, tmp_path):
    server.faults["smear2005.zip"] = ["half", 503]
    fetch_herlev(tmp_path, [f"{server.url}/gone.zip", f"{server.url}/smear2005.zip"])
    assert server.requests == ["/gone.zip", *["/smear2005.zip"] * 3]
    assert len(list(tmp_path.glob("*/*.BMP"))) == len(list(tmp_path.glob("*/*-d.bmp"))) == 917


@pytest.mark.parametrize("fault", [404, "html", "half"])
def test_a_bad_answer_is_never_kept(server, tmp_path, fault):
    server.faults = {"smear2005.zip": [fault] * 3, "C1Aceto%20%281%29.jpg": [fault] * 3}
    with pytest.raises(InputError, match="local_data"):
        fetch_herlev(tmp_path, [f"{server.url}/smear2005.zip"])
    with pytest.raises(InputError, match="local_data"):
        fetch_annocerv(tmp_path, f"{server.url}/AnnoCerv")
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["swede_scores.csv"]


@pytest.mark.parametrize(
    ("member", "message"), [("../x", "refused"), ("a/normal_columnar/1-2-003.BMP", "not the 1,834")]
)
def test_a_wrong_archive_is_refused(tmp_path, member, message):
    with zipfile.ZipFile(tmp_path / "smear2005.zip", "w") as archive:
        archive.writestr(member, "x")
    with pytest.raises(InputError, match=message):
        fetch_herlev(tmp_path / "out", archives=(str(tmp_path / "smear2005.zip"),))
    assert [path.name for path in tmp_path.iterdir()] == ["smear2005.zip"]


def test_our_list_of_photographs_is_the_published_one(shared):
    listed = (shared / "data/annocerv-files.txt").read_text().splitlines()
    assert {name for *_, name in annocerv.photographs()} == {name for name in listed if name.endswith(".jpg")}
    flagged = {name.rpartition("/")[2] for case, _, name in annocerv.photographs() if case in annocerv.MISALIGNED}
    assert flagged == set((shared / "data/annocerv-misaligned.txt").read_text().splitlines())


@pytest.mark.slow
def test_a_killed_download_goes_on_where_it_stopped(server, shared, tmp_path):
    url = f"{server.url}/AnnoCerv"
    project = Project(tmp_path, use=["annocerv"], sources={"annocerv": {"images": url, "scores": url}})
    server.faults = {"C9Aceto%20%281%29.jpg": ["stall"], "C27Aceto%20%281%29.png": [404]}
    target = "results/datasets/annocerv/samples.csv"
    process = subprocess.Popen(project.command(target), cwd=tmp_path, stderr=subprocess.DEVNULL, start_new_session=True)
    assert server.stalled.wait(120)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert "297/297" in project.run(target)
    assert sum(path.endswith("C1Aceto%20%281%29.jpg") for path in server.requests) == 1
    name = "dataset/Case 9/C9Aceto (1).jpg"
    assert (project.results / "sources/annocerv" / name).read_bytes() == (shared / "data/AnnoCerv" / name).read_bytes()
    samples = project.table("datasets/annocerv/samples.csv").set_index("image")
    assert len(samples) == 297 and samples["overlay"]["C27Aceto_1"] == "missing"

    (project.results / "sources/annocerv" / name).write_bytes(b"damaged")
    project.run(target)
    assert (project.results / "sources/annocerv" / name).read_bytes() == (shared / "data/AnnoCerv" / name).read_bytes()


def test_without_network_or_local_data_the_message_names_both_ways_out(tmp_path):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held but not listening, so connections are refused
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/smear2005.zip"
        output = Project(tmp_path, use=["herlev"], sources={"herlev": [url]}).run(fails=True)
    assert "local_data" in output and "make demo" in output


@pytest.fixture
def large(tmp_path):
    """A server with LARGE. Its `get` downloads that and gives the offsets that were asked for."""
    with serving_ranges({"large": LARGE}) as server:
        server.path = tmp_path / "large"
        server.partial = download.unfinished(server.path)

        def get():
            server.requests.clear()
            sha256 = hashlib.sha256(LARGE).hexdigest()
            download.Downloader().get_large(f"{server.url}/large", server.path, len(LARGE), sha256)
            assert server.path.read_bytes() == LARGE and not server.partial.exists()
            return [start for _, start in server.requests]

        server.get = get
        yield server


@pytest.mark.parametrize(
    ("there", "faults", "asked"),
    [
        pytest.param(b"", [{"cut": CHUNK}] * 5, [n * CHUNK for n in range(6)], id="breaks often"),
        pytest.param(b"", [{"cut": 9, "headers": {"Content-Length": None}}], [0, 9], id="ends early"),
        pytest.param(LARGE[:1000], [], [1000], id="rerun"),
        pytest.param(LARGE[:70_000], [{"start": 0}], [70_000], id="ignores Range"),
        pytest.param(LARGE[:70_000], [{"start": 0, "cut": CHUNK}], [70_000] * 2, id="ignores Range and breaks"),
        pytest.param(LARGE[:1000], [{"start": 512}], [1000], id="starts earlier"),
        pytest.param(LARGE[:1000], [416], [1000, 0], id="416"),
        pytest.param(b"of another file", [], [15, 0], id="file has changed"),
        pytest.param(LARGE, [], [], id="killed before the check"),
        pytest.param(LARGE + b"x", [], [0], id="too long"),
    ],
)
def test_a_large_download_goes_on_from_the_bytes_that_are_there(large, there, faults, asked):
    large.partial.write_bytes(there)
    large.faults["large"] = list(faults)
    assert large.get() == asked
    assert large.get() == []


@pytest.mark.parametrize(
    ("served", "faults", "message"),
    [
        pytest.param(LARGE, [{"cut": 0}] * 3, "Connection broken", id="no progress"),
        pytest.param(LARGE, [404], "404", id="gone"),
        pytest.param(LARGE, [{"start": 2000}], "goes on at byte 2,000", id="starts later"),
        pytest.param(LARGE, [{"headers": {"Content-Range": None}}], "does not say which", id="unnamed part"),
        pytest.param(b"<html>" * 999, [{"headers": {"Content-Type": "text/html"}}], "web page", id="html"),
        pytest.param(LARGE[:500], [], "has 500 bytes", id="shorter"),
        pytest.param(LARGE * 2, [], "has 786,432 bytes", id="longer"),
    ],
)
def test_a_bad_answer_costs_none_of_the_bytes_that_are_there(large, served, faults, message):
    large.partial.write_bytes(LARGE[:1000])
    large.files["large"], large.faults["large"] = served, list(faults)
    with pytest.raises((OSError, download.OtherFileError), match=message):
        large.get()
    assert not large.path.exists()

    large.files["large"] = LARGE
    assert large.get() == [1000]


@pytest.mark.parametrize(
    ("served", "message"), [(LARGE[::-1], "its SHA-256 is"), (LARGE * 2, "more than")], ids=["other", "longer"]
)
def test_another_file_never_gets_the_name(large, served, message):
    large.files["large"], large.faults["large"] = served, [{"headers": {"Content-Length": None}}]
    with pytest.raises(download.OtherFileError, match=message):
        large.get()
    assert len(large.requests) == 1 and not large.path.exists()

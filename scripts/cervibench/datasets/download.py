"""Downloading a file and checking it."""

import math
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader

from cervibench.atomic import replacing
from cervibench.digest import checksum

ADVICE = (
    "Finished files are kept, and a rerun goes on from there.\n"
    "If you have the data already, set `local_data` to the folder that holds it (--config local_data=FOLDER; "
    "config/README.md has the layout). To try the pipeline without any data, run `make demo` or `cervibench demo`."
)
LONGEST_WAIT = 300  # seconds
USUAL_WAIT = 60  # after a 429 that names no time
ATTEMPTS = 3  # at a body that breaks off, which `Retry` does not see; one that adds to a large file is not counted
TIMEOUT = (5, 60)


class OtherFileError(ValueError):
    """The server's file has another size or checksum than was expected."""


class PatientRetry(Retry):
    """`Retry` by itself waits in silence, for hours if asked to, and hardly at all after a bare 429."""

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        seconds = 0 if response is None else self._wait_after(response)
        if response is None or not seconds:
            return super().sleep()

        answer = f"The server answers {response.status} {response.reason}"
        if seconds > LONGEST_WAIT:
            asked = response.headers["Retry-After"]
            raise OSError(f"{answer} with Retry-After: {asked}, and the longest wait is {LONGEST_WAIT} s.")
        tqdm.write(f"{answer}; waiting {seconds} s.", file=sys.__stderr__)
        time.sleep(seconds)

    def _wait_after(self, response: BaseHTTPResponse) -> int:
        with suppress(InvalidHeader):
            if (seconds := self.get_retry_after(response)) is not None:
                return math.ceil(seconds)
        return USUAL_WAIT if response.status == 429 else 0


RETRY = PatientRetry(
    total=5, connect=2, backoff_factor=0.5, status_forcelist=(408, 429, 500, 502, 503, 504), raise_on_status=False
)


class Downloader:
    def __init__(self) -> None:
        self._session = requests.Session()
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=RETRY))

    def get[T](self, url: str, path: Path, check: Callable[[Path], T], progress: bool = False) -> T:
        """Return what `check` reads from the file. The file gets its name only once that has succeeded."""
        with suppress(OSError, ValueError):
            return check(path)
        with replacing(path) as partial:
            self._copy(url, partial, progress)
            return check(partial)

    def get_large(self, url: str, path: Path, size: int, sha256: str) -> None:
        """Go on from the bytes in `unfinished(path)`. The file gets its name only once its checksum is right."""
        if _length(path) == size and checksum(path) == sha256:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = unfinished(path)
        while True:
            had_bytes = _length(partial) > 0
            if _length(partial) < size:
                self._copy(url, partial, progress=True, size=size)
            found = checksum(partial)
            if found == sha256:
                partial.replace(path)
                return
            partial.unlink()
            if not had_bytes:  # or else the earlier bytes may have been those of another file
                raise OtherFileError(f"its SHA-256 is {found}, and not {sha256}")

    def _copy(self, url: str, path: Path, progress: bool, size: int | None = None) -> None:
        """Only a file of known `size` is resumed, since it has a checksum that would show a bad joint."""
        failures = 0
        while True:
            kept = _length(path) if size else 0
            with self._request(url, kept, size) as response:
                try:
                    return _receive(response, path, kept, size, progress)
                except requests.RequestException:
                    failures = 0 if size and _length(path) > kept else failures + 1
                    if failures == ATTEMPTS:
                        raise

    def _request(self, url: str, start: int, size: int | None) -> requests.Response:
        headers = {"Accept-Encoding": "identity"} if size else {}
        if start:
            headers["Range"] = f"bytes={start}-"
        response = self._session.get(url, headers=headers, stream=True, timeout=TIMEOUT)
        if not response.ok:
            response.close()
        if start and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return self._request(url, 0, size)
        response.raise_for_status()
        return response


def unfinished(path: Path) -> Path:
    """Where a large file grows. Unlike `atomic.PARTIAL_FILES`, it outlasts the run, so its job must claim it."""
    return path.with_name(f"{path.name}.part")


def _receive(response: requests.Response, path: Path, kept: int, size: int | None, progress: bool) -> None:
    """Add to the `kept` bytes. If the server sends those again, they are passed over."""
    start, total = _extent(response)
    if size and response.headers.get("Content-Type", "").startswith("text/html"):
        raise OSError("the server sends a web page in its place")
    if size and total not in (None, size):
        raise OtherFileError(f"it has {total:,} bytes, and not {size:,}")
    if start > kept:
        raise OSError(f"the server goes on at byte {start:,}, and not at {kept:,}")

    bar = tqdm(
        desc=path.stem if size else None,
        initial=start,
        total=size or total,
        unit="B",
        unit_scale=True,
        file=sys.__stderr__,
        disable=not progress,
        delay=0.5,
    )
    position = start
    with bar, path.open("ab" if kept else "wb") as file:
        for chunk in response.iter_content(1 << 16):
            if size and position + len(chunk) > size:
                raise OtherFileError(f"it has more than {size:,} bytes")
            file.write(chunk[max(kept - position, 0) :])
            file.flush()  # so that a kill loses nothing
            position += len(chunk)
            bar.update(len(chunk))
    if size and position < size:
        raise requests.ConnectionError(f"the answer ends after {position:,} of {size:,} bytes")


def _extent(response: requests.Response) -> tuple[int, int | None]:
    """Where in the file the body starts, and the whole file's size if the server states it."""
    if response.status_code != HTTPStatus.PARTIAL_CONTENT:
        length = response.headers.get("Content-Length", "")
        return 0, int(length) if length.isdecimal() else None
    stated = re.fullmatch(r"bytes (\d+)-\d+/(?:(\d+)|\*)", response.headers.get("Content-Range", ""))
    if not stated:
        raise OSError("the server sends a part of the file, and does not say which")
    return int(stated[1]), int(stated[2]) if stated[2] else None


def _length(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def is_absent(error: BaseException) -> bool:
    return isinstance(error, requests.HTTPError) and error.response is not None and error.response.status_code == 404

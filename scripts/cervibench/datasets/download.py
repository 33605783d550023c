"""Downloading a file and checking it."""

import math
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader

from cervibench.atomic import replacing

ADVICE = (
    "Finished files are kept, and a rerun goes on from there.\n"
    "If you have the data already, set `local_data` to the folder that holds it (--config local_data=FOLDER; "
    "config/README.md has the layout). To try the pipeline without any data, run `make demo` or `cervibench demo`."
)
LONGEST_WAIT = 300  # seconds
USUAL_WAIT = 60  # after a 429 that names no time
ATTEMPTS = 3  # at a body that breaks off, which `Retry` does not see
TIMEOUT = (5, 60)
T = TypeVar("T")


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

    def get(self, url: str, path: Path, check: Callable[[Path], T], progress: bool = False) -> T:
        """Return what `check` reads from the file. The file gets its name only once that has succeeded."""
        with suppress(OSError, ValueError):
            return check(path)
        with replacing(path) as partial:
            self._copy(url, partial, progress, ATTEMPTS)
            return check(partial)

    def _copy(self, url: str, path: Path, progress: bool, attempts: int) -> None:
        with self._session.get(url, stream=True, timeout=TIMEOUT) as response, path.open("wb") as file:
            response.raise_for_status()
            size = int(response.headers.get("content-length", 0))
            bar = tqdm(total=size, unit="B", unit_scale=True, file=sys.__stderr__, disable=not progress, delay=0.5)
            try:
                with bar:
                    for chunk in response.iter_content(1 << 16):
                        bar.update(file.write(chunk))
                return
            except requests.RequestException:
                if attempts == 1:
                    raise
        self._copy(url, path, progress, attempts - 1)


def is_absent(error: BaseException) -> bool:
    return isinstance(error, requests.HTTPError) and error.response is not None and error.response.status_code == 404

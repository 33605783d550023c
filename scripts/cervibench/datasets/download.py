"""Downloading and checking the two public data sets."""

import hashlib
import re
import sys
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import pooch
import requests
import tenacity
from tqdm import tqdm

from cervibench.datasets import annocerv, herlev
from cervibench.errors import InputError
from cervibench.images import read_reduced
from cervibench.store import replacing, write_bytes

# SHA-256 of the sorted lines "CLASS/NAME SHA256" of the 1,834 pictures. Archives differ; their content does not.
HERLEV_CONTENT = "cf2493d10a12753e06dd8d83db9f9652ccecbc1652ec8252251aa8881c7fe074"
HERLEV_NAME = re.compile(r"(\d+-\d+-\d+)(-d)?\.bmp", re.IGNORECASE)
ADVICE = (
    "If you have the data already, set `local_data` to the folder that holds smear2005.zip and AnnoCerv/ "
    "(--config local_data=FOLDER). To try the pipeline without any data, run `make demo` or `cervibench demo`."
)
ATTEMPTS, TIMEOUT = 3, (5, 60)


def fetch_herlev(root: Path, local_data: str | None, urls: list[str]) -> None:
    """Unpack the checked pictures to `root`, from `local_data` if it is set, else from the first URL that has them."""
    if local_data:
        _unpack_herlev(Path(local_data, "smear2005.zip"), root, "`local_data` must hold the whole archive")
        return
    archive, failures = root / "smear2005.zip", []
    for url in urls:
        try:
            _download(url, archive, _herlev_pictures, progress=True)
            _unpack_herlev(archive, root, "delete it and run again")
            return
        except (OSError, ValueError) as error:
            failures.append(f"  {url}: {error}")
    raise InputError("\n".join(["Herlev could not be downloaded.", *failures, ADVICE]))


def fetch_annocerv(root: Path, images: str, scores: str) -> None:
    """Download the scores, the photographs and their overlays. An overlay that upstream lacks means no annotation."""
    url = f"{scores}/{annocerv.SCORES}"
    try:
        _download(url, root / annocerv.SCORES, annocerv.read_scores)
        for *_, photograph in tqdm(annocerv.photographs(), "AnnoCerv", unit=" photographs", file=sys.__stderr__):
            for name in (photograph, photograph.replace(".jpg", ".png")):
                url = f"{images}/{quote(name)}"
                try:
                    _download(url, root / name, lambda path: read_reduced(path, 64))
                except requests.HTTPError as error:
                    if name == photograph or not _is_absent(error):
                        raise
                    print("no overlay upstream:", name)
    except (OSError, ValueError) as error:
        raise InputError(f"AnnoCerv could not be downloaded.\n  {url}: {error}\n{ADVICE}") from error


def _is_absent(error: BaseException) -> bool:
    return isinstance(error, requests.HTTPError) and error.response is not None and error.response.status_code == 404


@tenacity.retry(
    stop=tenacity.stop_after_attempt(ATTEMPTS),
    wait=tenacity.wait_exponential(0.25),
    retry=tenacity.retry_if_exception(lambda error: isinstance(error, OSError) and not _is_absent(error)),
    reraise=True,
)
def _download(url: str, path: Path, check: Callable[[Path], object], progress: bool = False) -> None:
    """A file gets its name only once `check` has accepted it, so one that exists is finished."""
    if path.exists():
        return
    bar = tqdm(desc=path.name, unit="B", unit_scale=True, file=sys.__stderr__, disable=not progress, delay=0.5, total=1)
    with replacing(path) as partial, bar:
        pooch.HTTPDownloader(progressbar=progress and bar, chunk_size=1 << 16, timeout=TIMEOUT)(url, str(partial), None)
        check(partial)


def _unpack_herlev(archive: Path, root: Path, advice: str) -> None:
    try:
        pictures = _herlev_pictures(archive)
    except (OSError, ValueError) as error:
        raise InputError(f"{archive}: {error}; {advice}") from error
    for name, content in pictures.items():
        write_bytes(root / name, content)


def _herlev_pictures(archive: Path) -> dict[str, bytes]:
    """The pictures in the class folders, at any depth. No path is taken from the archive as it stands."""
    pictures = {}
    try:
        with zipfile.ZipFile(archive) as opened:
            for member in opened.infolist():
                path = PurePosixPath(member.filename.replace("\\", "/"))
                if ".." in path.parts or path.is_absolute():
                    raise ValueError(f"refused, because the member {member.filename} points outside the archive")
                match = HERLEV_NAME.fullmatch(path.name)
                if match and path.parent.name in herlev.NORMAL + herlev.ABNORMAL and member.file_size < 1 << 22:
                    pictures[f"{path.parent.name}/{match[1]}{'-d.bmp' if match[2] else '.BMP'}"] = opened.read(member)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"not a whole zip archive ({error})") from error
    lines = sorted(f"{name} {hashlib.sha256(content).hexdigest()}" for name, content in pictures.items())
    if hashlib.sha256("\n".join(lines).encode()).hexdigest() != HERLEV_CONTENT:
        raise ValueError(f"its {len(pictures):,} pictures are not the 1,834 that were published")
    return pictures

"""Reading some members of a large 7z archive, in little memory."""

import io
import lzma
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from py7zr import SevenZipFile
from py7zr.exceptions import ArchiveError, PasswordRequired
from py7zr.io import NullIO, WriterFactory

from cervibench.atomic import write_bytes

LARGEST_MEMBER = 1 << 26  # bytes
SHORT_READ = 1 << 14


def members(archive: Path) -> dict[str, PurePosixPath]:
    """The path of each plain file, by its name in the archive. An archive that reaches outside itself is refused."""
    with _opened(archive) as opened:
        listed = opened.list()

    found = {}
    for member in listed:
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if ".." in path.parts or path.is_absolute():
            raise ValueError(f"refused, because the member {member.filename} points outside the archive")
        if member.filename in found:
            raise ValueError(f"refused, because it holds {member.filename} twice")
        if member.is_file:
            found[member.filename] = path
    return found


def extract(archive: Path, destinations: Mapping[str, Path]) -> None:
    """Write each named member where the caller says. No path is taken from the archive."""
    writer = _OneAtATime(destinations)
    with _opened(archive) as opened:
        for member in opened.list():
            if member.filename in destinations and member.uncompressed > LARGEST_MEMBER:
                raise ValueError(f"refused, because the member {member.filename} has over {LARGEST_MEMBER:,} bytes")
        opened.extract(targets=list(destinations), factory=writer)
    writer.save()


class _Appender(NullIO):
    """py7zr keeps each member's writer to the end, so the bytes go to a buffer that they all share."""

    def __init__(self, buffer: bytearray) -> None:
        self._buffer = buffer

    def write(self, data: bytes | bytearray) -> int:
        self._buffer.extend(data)
        return len(data)


class _OneAtATime(WriterFactory):
    """Holds a member until the next one begins, by when py7zr has checked it."""

    def __init__(self, destinations: Mapping[str, Path]) -> None:
        self._destinations = {PurePosixPath(name): path for name, path in destinations.items()}
        self._destination: Path | None = None
        self._content = bytearray()

    def create(self, filename: str) -> _Appender:
        self.save()
        self._destination = self._destinations[PurePosixPath(filename)]
        return _Appender(self._content)

    def save(self) -> None:
        if self._destination:
            write_bytes(self._destination, self._content)
        self._content.clear()


class _ShortReads(io.FileIO):
    """py7zr reads a megabyte ahead for each member, however small, and so would come to hold the whole archive."""

    limit: int | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(min(size, self.limit) if size and self.limit else size)


@contextmanager
def _opened(archive: Path) -> Iterator[SevenZipFile]:
    """Given an open file in place of a name, py7zr keeps to one thread and never opens it for writing."""
    try:
        with _ShortReads(archive) as file, SevenZipFile(file) as opened:
            file.limit = SHORT_READ  # now that the header has been read
            yield opened
    except (ArchiveError, PasswordRequired, lzma.LZMAError, struct.error, EOFError) as error:
        raise ValueError(f"not a whole 7z archive ({error})") from error

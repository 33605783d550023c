"""A folder that was filled from an archive, with a receipt that outlasts the archive."""

import re
from dataclasses import dataclass
from pathlib import Path

from cervibench.atomic import read_json, write_json
from cervibench.claims import Claims
from cervibench.digest import checksum
from cervibench.errors import DamagedFileError


@dataclass(frozen=True)
class Receipt:
    archive: str  # its SHA-256
    wanted: str
    files: dict[str, str]  # the SHA-256 of each, by name


@dataclass(frozen=True)
class Unpacked:
    folder: Path
    wanted: re.Pattern[str]  # found in the paths of the members that belong here

    @property
    def receipt_file(self) -> Path:
        return self.folder / "receipt.json"

    def receipt(self) -> Receipt:
        """It names the files that count. Those of an earlier archive lie beside them until the end of the run."""
        return read_json(self.receipt_file, Receipt)

    def keep_if_from(self, sha256: str, claims: Claims) -> bool:
        """Claim the files again, if they all are as they came out of the archive with this checksum."""
        try:
            receipt = self.receipt()
            if (receipt.archive, receipt.wanted) != (sha256, self.wanted.pattern):
                return False
            if any(checksum(self.folder / name) != was for name, was in receipt.files.items()):
                return False
        except DamagedFileError, OSError:
            return False
        claims.add([self.receipt_file, *(self.folder / name for name in receipt.files)])
        return True

    def fill_from(self, archive: Path, sha256: str, claims: Claims) -> None:
        """The members lose their folders. The receipt is written last, so that half a folder has none."""
        from cervibench.datasets import seven_zip

        members = seven_zip.members(archive).items()
        files = {name: self.folder / path.name for name, path in members if self.wanted.search(path.as_posix())}
        if not files:
            raise ValueError("it holds none of the files that are expected in it")
        if len(set(files.values())) < len(files):
            raise ValueError("it holds files of the same name in several folders")

        claims.add([self.receipt_file, *files.values()])
        self.receipt_file.unlink(missing_ok=True)
        seven_zip.extract(archive, files)
        checksums = {file.name: checksum(file) for file in sorted(files.values())}
        write_json(self.receipt_file, Receipt(sha256, self.wanted.pattern, checksums))

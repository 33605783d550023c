"""Where `predict` writes. It replaces its own earlier table and overlays, and nothing else."""

import csv
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cervibench.arrays import Array
from cervibench.claims import OVERLAY_CLAIMS, Claims, all_claimed
from cervibench.errors import InputError
from cervibench.saved.limits import FLAG, REASON, REASONS, SEPARATOR
from cervibench.store import write_picture

NOTE = "the model's training: "
METRIC_COLUMNS, METRICS_NOTE = ["metric", "value", "ci_low", "ci_high", "note"], "a saved model on "
OUR_COLUMNS = {"image", "predicted", "perimeter", "area", "width", "height", "overlay", "note", FLAG, REASON}


class Destination:
    """Overlays go to a folder beside the table, and metrics to a second table. Both are named after it."""

    def __init__(self, table: Path) -> None:
        self.table = table
        self.folder = table.with_name(f"{table.stem}_overlays")
        self.metrics = table.with_name(f"{table.stem}_metrics.csv")
        self._list = self.folder / OVERLAY_CLAIMS
        self._claims = Claims(self.folder, self._list)

        # The table names its overlays, which is all that release 0.1.0 leaves to know them by.
        earlier = [self.folder / Path(row["overlay"]).name for row in _earlier_rows(table) if row.get("overlay")]
        self._claims.inherit(filter(Path.is_file, earlier))
        self._claims.save()

    def refuse_inputs(self, inputs: Iterable[str | Path]) -> None:
        written = [self.table, *(self.folder / name for name in all_claimed([self._list]))]
        if clashes := {path.resolve() for path in written} & {Path(path).resolve() for path in inputs}:
            raise InputError(f"--out {self.table} would overwrite the input {min(clashes)}")

    def reserve_metrics(self) -> None:
        if self.metrics.exists() and not _are_our_metrics(self.metrics):
            raise InputError(f"--out {self.table} would overwrite {self.metrics}, which `predict` did not write")

    def delete_earlier_metrics(self) -> None:
        if _are_our_metrics(self.metrics):
            self.metrics.unlink()

    def reserve_overlays(self, images: Iterable[str]) -> None:
        self._claims.add(map(self._overlay, images))

    def write_overlay(self, image: str, picture: Array) -> Path:
        write_picture(self._overlay(image), picture)
        return self._overlay(image)

    def delete_other_overlays(self, unused: Iterable[str]) -> None:
        """Those of earlier calls, and of the reserved images that got none."""
        self._claims.release(map(self._overlay, unused))
        self._claims.delete_former()
        with suppress(OSError):
            self.folder.rmdir()  # if it is empty

    def _overlay(self, image: str) -> Path:
        return self.folder / f"{image}.png"


def _earlier_rows(table: Path) -> list[dict[str, str]]:
    """Those of an earlier call. Any other file is refused, also our table with a column or note added."""
    if not table.exists() or (table.is_file() and not table.stat().st_size):
        return []
    with suppress(OSError, ValueError, csv.Error), table.open(newline="", encoding="utf-8") as file:
        reader = csv.DictReader(file)
        columns = {name for name in reader.fieldnames or () if not name.startswith(("score_", "flagged_at_"))}
        if "image" in columns and columns <= OUR_COLUMNS and columns & {"predicted", "overlay"}:
            rows = list(reader)
            if all(map(_has_our_words, rows)):
                return rows
    raise InputError(f"--out {table} would overwrite a file that `predict` did not write; name another file")


def _are_our_metrics(table: Path) -> bool:
    with suppress(OSError, ValueError, csv.Error), table.open(newline="", encoding="utf-8") as file:
        reader = csv.DictReader(file)
        return reader.fieldnames == METRIC_COLUMNS and all(str(row["note"]).startswith(METRICS_NOTE) for row in reader)
    return False


def _has_our_words(row: dict[str, str]) -> bool:
    """Earlier releases wrote neither a flag nor a reason."""
    reasons = set((row.get(REASON) or "").split(SEPARATOR)) - {""}
    flag = (row.get(FLAG) or "").lower()
    return (row.get("note", NOTE) or "").startswith(NOTE) and reasons <= REASONS and flag in ("true", "false", "")

"""Which files are pictures, as far as that can be told without decoding them."""

from pathlib import Path

SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".jif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".gif"),
    *(".heic", ".heif", ".hif", ".avif", ".jp2", ".ppm", ".pgm", ".dcm", ".dicom"),
)
DEPTHS = (8, 10, 12, 14, 16)  # the bits that cameras use of a file's 16


def is_picture(path: Path) -> bool:
    """Devices name DICOM files as they like, often without a suffix."""
    return path.name.lower().endswith(SUFFIXES) or (path.name != "DICOMDIR" and is_dicom(path))


def is_dicom(path: str | Path) -> bool:
    """pydicom's own test would cost its import."""
    try:
        with Path(path).open("rb") as file:
            return file.read(132)[128:] == b"DICM"
    except OSError:
        return False


def is_clutter(name: str) -> bool:
    """What operating systems, office programs and archivers leave behind."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini", "@eadir")

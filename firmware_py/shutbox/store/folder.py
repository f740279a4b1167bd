"""The data folder: its lock, and replacing its database in a way that a power cut cannot spoil.

A new database is built as a draft. Renaming the finished draft to `next.SOMETHING.db` is the one
step that commits to it. From then on readers use that file, and whoever holds the lock finishes the
swap, in which the old database is kept as `shutbox.SOMETHING.db`.
"""

import fcntl
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from shutbox.errors import ShutboxError

DATABASE = "shutbox.db"
BACKUPS = "backups"


class FolderInUseError(ShutboxError):
    """Another process holds the folder's lock."""


class Lock:
    """A lock on the folder itself, which needs no write and ends with the process."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            fcntl.flock(self._handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise FolderInUseError(
                f"another shutbox is using {folder}",
                fix="Stop it, or give this one its own --data folder.",
            ) from None

    def close(self) -> None:
        os.close(self._handle)


def current_database(folder: Path) -> Path:
    return max(successors(folder), default=folder / DATABASE)


def successors(folder: Path) -> list[Path]:
    return sorted(folder.glob("next.*.db"))


def is_new(folder: Path) -> bool:
    """Whether there is no sign that a box has ever kept anything here."""
    if folder.exists():
        os.listdir(folder)  # noqa: PTH208 - unlike `glob`, it raises for a folder that is closed to us
    signs = [*folder.glob(f"{DATABASE}*"), *successors(folder), *folder.glob(f"{BACKUPS}/*.db")]
    return not signs


def unused_label(folder: Path, reason: str) -> str:
    """Such as "damaged-2", for keeping the present database under."""
    labels = (f"{reason}-{number}" for number in count(1))
    return next(label for label in labels if not any(folder.glob(f"*.{label}.*")))


def successor(folder: Path, label: str) -> Path:
    return folder / f"next.{label}.db"


def kept_as(folder: Path, label: str) -> Path:
    return folder / f"shutbox.{label}.db"


def finish_swaps(folder: Path) -> None:
    """Hold the lock, and have the database closed. Each step can be done again after a cut."""
    for path in successors(folder):
        label = path.name.split(".")[1]
        for ending in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                (folder / f"{DATABASE}{ending}").rename(f"{kept_as(folder, label)}{ending}")
        if label.startswith("replaced"):  # or mending would mix two histories
            with suppress(FileNotFoundError):
                (folder / BACKUPS).rename(folder / f"shutbox.{label}.{BACKUPS}")
        sync(folder)
        path.rename(folder / DATABASE)
        sync(folder)


@contextmanager
def drafting(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Gives a place to write, which becomes `path` only once it is whole and on the disk."""
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    try:
        yield draft
        if durable:
            sync(draft)
        draft.replace(path)
        if durable:
            sync(path.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def give_to_owner(path: Path, folder: Path) -> None:
    """What `sudo shutbox` makes in the folder, the box must be able to write."""
    if os.geteuid() == 0:
        owner = folder.stat()
        os.chown(path, owner.st_uid, owner.st_gid)


def sync(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def sealed(content: bytes) -> bytes:
    """With a checksum on a line before it, for a file beside the database."""
    return b"%08x\n%s" % (zlib.crc32(content), content)


def unsealed(stored: bytes) -> bytes:
    """Nothing unless it is whole."""
    content = stored.partition(b"\n")[2]
    return content if sealed(content) == stored else b""

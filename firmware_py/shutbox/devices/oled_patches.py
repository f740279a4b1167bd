"""A picture as the OLED chip holds it, and the few rectangles that turn one into another."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from shutbox.screen.view import HEIGHT, WIDTH

PAGES = range(HEIGHT // 8)  # the chip's word for a band eight pixels high
# The tiles are drawn on the last two. They go first, so that a flip shows at once.
_SENDING_ORDER = (*PAGES[-2:], *PAGES[:-2])
# Starting a patch costs ten bytes and two calls to the kernel: as long as this many bytes take.
_OVERHEAD = 16
# A flip may have to wait for one patch.
_MOST_BYTES = 2 * WIDTH
_CHANGED = re.compile(rb"[^\0](?:\0{0,%d}[^\0])*" % _OVERHEAD)


class Patch(NamedTuple):
    """A rectangle of the panel that is sent in one piece."""

    pages: range
    columns: range

    @property
    def size(self) -> int:
        return len(self.pages) * len(self.columns)

    def cut_from(self, page: bytes) -> bytes:
        return page[self.columns.start : self.columns.stop]


def pack(picture: Image.Image, *, upside_down: bool = False) -> list[bytes]:
    """For each page, one byte for each column, with the top pixel in bit 0."""
    turn = Image.Transpose.ROTATE_90 if upside_down else Image.Transpose.ROTATE_270
    columns = picture.transpose(turn).tobytes()
    return [columns[7 - page :: 8] for page in PAGES]


def patches(
    shown: Sequence[bytes | None], wanted: Sequence[bytes], *, may_span_pages: bool
) -> list[Patch]:
    """What to send, and in what order. A page that is None in `shown` may hold anything."""
    found: list[Patch] = []
    for page in _SENDING_ORDER:
        for columns in _changed_columns(shown[page], wanted[page]):
            patch = Patch(range(page, page + 1), columns)
            for index, above in enumerate(found if may_span_pages else ()):
                if both := _joined(above, patch):
                    found[index] = both
                    break
            else:
                found.append(patch)
    return found


def _changed_columns(shown: bytes | None, wanted: bytes) -> list[range]:
    if shown is None:
        return [range(WIDTH)]
    difference = (int.from_bytes(shown) ^ int.from_bytes(wanted)).to_bytes(WIDTH)
    return [range(*run.span()) for run in _CHANGED.finditer(difference)]


def _joined(above: Patch, below: Patch) -> Patch | None:
    """One patch in place of two, where that is quicker."""
    if above.pages.stop != below.pages.start:
        return None
    left = min(above.columns.start, below.columns.start)
    right = max(above.columns.stop, below.columns.stop)
    both = Patch(range(above.pages.start, below.pages.stop), range(left, right))
    return both if both.size <= min(_MOST_BYTES, above.size + below.size + _OVERHEAD) else None

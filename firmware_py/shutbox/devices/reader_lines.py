"""A dice reader's bytes, as lines and as throws."""

import re

from shutbox.game.dice import Throw

LONGEST_LINE = 256

_FORMS = re.compile(
    rb"""\s* (?: (?:roll|dice|total) \s* [:=]? \s* )?
    (?: (?P<total> \d{1,3})
      | (?P<faces> \d{1,3} (?: \s*[,+;]\s* | \s+ ) \d{1,3})
      | \{ \s* "total" \s*:\s* (?P<json_total> \d{1,3}) \s* \}
      | \{ \s* "dice" \s*:\s* \[ \s* (?P<json_faces> \d{1,3} (?: \s*,\s* \d{1,3})? ) \s* \] \s* \}
    ) \s*""",
    re.VERBOSE | re.IGNORECASE,
)
_DIE = rb"(?: dice | die | d ) \s* %s \s* [:=] \s* (\d{1,3}) [\s,;|]*"
_LABELLED_PAIR = re.compile(
    rb"\s*" + _DIE % b"1" + _DIE % b"2" + rb"(?: (?:total|sum) \s* [:=]? \s* (\d{1,3}) )? \s*",
    re.VERBOSE | re.IGNORECASE,
)
_LABELLED_FACE = re.compile(rb"\s*" + _DIE % b"[12]?", re.VERBOSE | re.IGNORECASE)
_TOTAL = re.compile(rb"\s*(total|sum)\s*[:=]?\s*\d{1,3}\s*", re.IGNORECASE)


def parse(line: bytes, *, one_face_per_line: bool = False) -> Throw | None:
    """The throw that the whole of a line gives. Whether dice can show it is for the referee."""
    if len(line) > LONGEST_LINE:
        return None
    if found := _LABELLED_PAIR.fullmatch(line):
        throw = Throw.of(int(found[1]), int(found[2]))
        return throw if int(found[3] or throw.total) == throw.total else None
    if one_face_per_line and (found := _LABELLED_FACE.fullmatch(line)):
        return Throw.of(int(found[1]))
    if (found := _FORMS.fullmatch(line)) is None:
        return None
    if one_face_per_line and found["total"]:
        return Throw.of(int(found["total"]))
    if total := found["total"] or found["json_total"]:
        return Throw(int(total))
    return Throw.of(*map(int, re.findall(rb"\d+", found["faces"] or found["json_faces"])))


def is_a_total(line: bytes) -> bool:
    """Such as a reader adds after it has sent each face."""
    return _TOTAL.fullmatch(line) is not None


class Lines:
    """Joins pieces into lines, and never holds more of one than shows that it is too long."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, piece: bytes) -> list[bytes]:
        *lines, rest = (self._unfinished + piece).replace(b"\r", b"\n").split(b"\n")
        self._unfinished = rest[: LONGEST_LINE + 1]
        return [line for line in lines if line]

"""What counts as a name, and when two are the same person's."""

import re
import unicodedata
from collections.abc import Container, Iterable

LONGEST = 16  # as a person would count them
MOST_CODE_POINTS = 8 * LONGEST
MOST_PLAYERS = 5000

# Controls, line breaks, unassigned halves, and the marks that reverse the direction of text.
_BARRED = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # part of emoji and of some scripts
# A flag is two letters of a special alphabet or, as Scotland's is, a black flag and hidden tags.
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}|\U0001f3f4[\U000e0020-\U000e007e]{2,7}\U000e007f")
# A skin tone, or a joiner and the symbol that it joins on.
_REST_OF_AN_EMOJI = re.compile("[\U0001f3fb-\U0001f3ff]|\u200d[\u2190-\u2bff\U0001f000-\U0001ffff]")


class BadNameError(ValueError):
    """A name cannot be used. The message says why."""

    def __init__(self, message: str, kind: str = "spelling") -> None:
        super().__init__(message)
        self.kind = kind


def checked(typed: str) -> str:
    """The name as it is kept. An empty one leaves the seat unnamed."""
    name = unicodedata.normalize("NFC", typed).strip()
    plain = _FLAG.sub("F", name)
    letters = [c for c in _REST_OF_AN_EMOJI.sub("", plain) if unicodedata.category(c)[0] != "M"]
    if len(letters) > LONGEST or len(name) > MOST_CODE_POINTS:
        raise BadNameError(f"A name has at most {LONGEST} characters.")
    if any(unicodedata.category(c) in _BARRED and c not in _JOINERS for c in plain):
        raise BadNameError("A name cannot hold control characters.")
    return name


def is_name(text: str) -> bool:
    try:
        return checked(text) == text
    except BadNameError:
        return False


def folded(name: str) -> str:
    """One spelling for a name, whatever its case or Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def check_distinct(names: Iterable[str]) -> None:
    seen = set()
    for name in filter(None, names):
        if folded(name) in seen:
            raise BadNameError(
                f"Two are called {name}. Tell them apart, say with an initial.", "twice"
            )
        seen.add(folded(name))


def guest(number: int) -> str:
    """What an entrant with no name is called. They are in no table."""
    return f"#{number}"


def is_guest(name: str) -> bool:
    return re.fullmatch(r"#[0-9]+", name) is not None


def shown(entrants: Iterable[str], hidden: Container[str]) -> list[str]:
    numbered = enumerate(entrants, start=1)
    return [guest(number) if folded(name) in hidden else name for number, name in numbered]

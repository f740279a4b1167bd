"""What the doctor reports."""

from typing import NamedTuple


class Finding(NamedTuple):
    """One line of the report."""

    part: str
    fact: str
    fix: str = ""  # empty when all is well

"""`make lock`: pins, for the installer, the versions that this environment has been tested with."""

from importlib.metadata import distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

HEADING = """\
# What the installer puts on a Pi. `make lock` writes it, and `make test-pi` tries it.
# A 32-bit system has no gpiod, and takes NumPy and Pillow from apt.
"""
ONLY_64_BITS = ("gpiod", "numpy", "pillow")


def needed(name, extras=()):
    yield canonicalize_name(name)
    for wanted in map(Requirement, distribution(name).requires or ()):
        marker = wanted.marker
        if not marker or any(marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            yield from needed(wanted.name, wanted.extras)


def names():
    """hatchling builds shutbox itself. colorzero asks for setuptools, and never uses it."""
    return sorted({*needed("shutbox", ["pi"]), *needed("hatchling")} - {"shutbox", "setuptools"})


if __name__ == "__main__":
    print(HEADING, end="")
    for name in names():
        remark = "  # 64 bits only" if name in ONLY_64_BITS else ""
        print(f"{name}=={distribution(name).version}{remark}")

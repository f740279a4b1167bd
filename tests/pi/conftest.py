import pytest

from tests.pi.machine import VirtualPi


@pytest.fixture(scope="module")
def blank_pi(tmp_path_factory):
    """One for all the trials of a file, because it takes minutes to install anything on it."""
    pi = VirtualPi(tmp_path_factory.mktemp("pi"))
    try:
        pi.power_on()
        pi.sh("systemctl is-system-running --wait")
        yield pi
    finally:
        pi.close()

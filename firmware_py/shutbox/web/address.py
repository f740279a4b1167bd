"""The address at which a phone finds the box."""

import socket
import sys
from contextlib import suppress

_GET_ADDRESS = 0x8915  # Linux's SIOCGIFADDR


def address(host: str, port: int) -> str:
    if host in ("0.0.0.0", "::"):
        host = _network_address() or f"{socket.gethostname().partition('.')[0]}.local"
    host = f"[{host}]" if ":" in host else host
    return f"http://{host}" if port == 80 else f"http://{host}:{port}"


def _network_address() -> str | None:
    """The first interface that has an IPv4 address, loopback aside. Only Linux is asked."""
    if sys.platform != "linux":
        return None
    import fcntl

    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for _, name in socket.if_nameindex():
            with suppress(OSError):
                answer = fcntl.ioctl(probe, _GET_ADDRESS, name.encode().ljust(40, b"\0"))
                if not (found := socket.inet_ntoa(answer[20:24])).startswith("127."):
                    return found
    return None

"""What the box says to systemd: that it is ready, that it is alive, and that it may power off."""

import logging
import os
import socket
import subprocess
from contextlib import suppress

log = logging.getLogger(__name__)


def is_a_service() -> bool:
    return "NOTIFY_SOCKET" in os.environ


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        address = "\0" + address[1:] if address.startswith("@") else address
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(message.encode(), socket.MSG_DONTWAIT, address)


def power_off() -> bool:
    try:
        command = ["systemctl", "--no-ask-password", "--no-wall", "poweroff"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=15)
    except (OSError, subprocess.TimeoutExpired) as error:
        log.error("cannot shut down: %s", error)
        return False
    if done.returncode:
        log.error("cannot shut down: %s", done.stderr.strip())
    return done.returncode == 0

"""The real `shutbox play`, in a process of its own on a pseudo-terminal."""

import os
import re
import select
import subprocess
from contextlib import contextmanager

from tests.helpers import SHUTBOX

PATIENCE = 60  # only so that a failure does not hang


class PseudoTerminal:
    def __init__(self, handle):
        self._handle, self._output = handle, b""

    def types(self, keys):
        os.write(self._handle, keys.encode())

    def shows(self, pattern):
        while not (found := re.search(pattern, self._output.decode(errors="replace"))):
            assert self.read(), f"it never showed {pattern}: {self._output[-500:]}"
        return found

    def read(self):
        """False once the program has ended or fallen silent."""
        try:
            more = select.select([self._handle], [], [], PATIENCE)[0] and os.read(
                self._handle, 9999
            )
        except OSError:
            return False
        self._output += more or b""
        return bool(more)


@contextmanager
def playing(*flags, status=0):
    ours, theirs = os.openpty()
    size = {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
    with subprocess.Popen(
        [*SHUTBOX, "play", *flags],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | size,
    ) as process:
        os.close(theirs)
        terminal = PseudoTerminal(ours)
        try:
            yield terminal
            if status == 0:
                terminal.types("q")
            while terminal.read():
                pass
            assert process.wait(PATIENCE) == status
        finally:
            process.kill()
            os.close(ours)

"""Running slow work away from the loop: on a thread, or in a process of its own.

Work that mostly waits, as for the card, goes to a thread. Work that computes goes to a process,
because a thread would share the interpreter's lock with the loop, and what it loaded would stay in
memory for good. Such a job is a module with `work(request: bytes) -> bytes`.
"""

import importlib
import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

Task = Callable[[], object]


class JobError(Exception):
    """A job's process failed or was killed."""


class Worker:
    """Does each task at once, on the caller's thread. The mock's clock stands still meanwhile."""

    is_closed = False

    def __init__(self) -> None:
        self._waiting: deque[Task] = deque()

    def submit(self, task: Task) -> None:
        """Tasks run in order, and one at a time, even if one of them submits another."""
        self._waiting.append(task)
        if len(self._waiting) == 1:
            try:
                while self._waiting:
                    self._waiting[0]()
                    self._waiting.popleft()
            finally:
                self._waiting.clear()

    def run_job(self, module: str, request: bytes) -> bytes:
        """Call this from a task."""
        answer: bytes = importlib.import_module(module).work(request)
        return answer

    def close(self, patience: float = 0) -> None:
        """End any job, and wait this many seconds at most for the tasks that are left."""


class BackgroundWorker(Worker):
    """Does its tasks on a thread, which starts with the first, and its jobs in a subprocess."""

    def __init__(self) -> None:
        self._tasks: SimpleQueue[Task | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def submit(self, task: Task) -> None:
        self._tasks.put(task)
        with self._lock:
            if self._thread.ident is None:
                self._thread.start()

    def _serve(self) -> None:
        while task := self._tasks.get():
            task()

    def run_job(self, module: str, request: bytes) -> bytes:
        with self._lock:
            if self.is_closed:
                raise JobError("the box is stopping")
            process = self._process = _start_process(module)
        return _finish_process(process, request)

    def close(self, patience: float = 0) -> None:
        with self._lock:
            self.is_closed = True
            if self._process:
                self._process.kill()
                self._process.wait()
        self._tasks.put(None)
        if self._thread.is_alive():
            self._thread.join(patience)


def _start_process(module: str) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, module],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
    except OSError as error:
        raise JobError(error) from None


def _finish_process(process: subprocess.Popen[bytes], request: bytes) -> bytes:
    """The request is one line. The job's input stays open, as a sign that we are still here."""
    with process:
        assert process.stdin
        assert process.stdout
        with suppress(OSError):  # it has ended already, and its status says why
            process.stdin.write(request + b"\n")
        answer = process.stdout.read()
        if status := process.wait():
            cause = answer.decode(errors="replace") if status == 1 else ""
            raise JobError(cause or f"it ended with status {status}")
    return answer


def _be_a_job(module: str) -> None:
    def end_with_the_parent() -> None:
        os.read(0, 1)
        os._exit(2)

    request = sys.stdin.buffer.readline()
    if sys.platform != "win32":  # where a thread that waits on its input stops NumPy from loading
        os.nice(19)
        threading.Thread(target=end_with_the_parent, daemon=True).start()
    try:
        sys.stdout.buffer.write(Worker().run_job(module, request))
    except Exception as error:
        print(f"{type(error).__name__}: {error}", end="")
        sys.exit(1)


if __name__ == "__main__":
    _be_a_job(sys.argv[1])

"""The virtual Pi, running: its power, a shell in it, a hand on its switches and a USB socket."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from tests.helpers import ROOT
from tests.pi import system
from tests.pi.screen import Screen

SUITE = os.environ.get("SHUTBOX_PI", "bookworm")
HOME = system.CACHE / SUITE
FIRST_RELEASE = "56ba83e"
# Emulation is slow and uneven, so trials wait for conditions. This only ends one that has failed.
PATIENCE = 240
# Page table isolation and random addresses defeat the emulator's caches, and halve its speed.
_FOR_SPEED = "mitigations=off nokaslr norandmaps init_on_alloc=0"
_END_OF_ANSWER = b"\x1e"


def until(condition, what, seconds=PATIENCE):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, f"waited in vain for {what}"
        time.sleep(0.1)
    return result


class VirtualPi:
    """It has the checkout at /mnt/new and, if git has it, the first release at /mnt/old."""

    def __init__(self, folder):
        self.folder, self.closed = folder, set()  # the GPIOs whose switches are closed
        self.screen, self._qemu = Screen(folder / "bus"), None
        self._sockets = tempfile.TemporaryDirectory()  # their paths have to be short
        self._links = {}
        base = ("-b", HOME / "disk/disk.img", "-F", "raw")
        system.run("qemu-img", "create", "-f", "qcow2", *base, folder / "card.qcow2")
        self.has_first_release = self._make_source_disk()

    @property
    def is_on(self):
        return self._qemu is not None and self._qemu.poll() is None

    def power_on(self, *, panel_bus="i2c"):
        self.cut_power()
        self.screen.power_on(panel_bus)
        listeners = {name: self._listen(name) for name in ("shell", "monitor", "reader")}
        switches = sum(1 << gpio for gpio in self.closed)
        options = f"""-M virt -kernel {HOME}/boot/vmlinuz -initrd {HOME}/boot/initrd
            -dtb {HOME}/boot/board.dtb -serial file:{self.folder}/bus -no-reboot
            -drive file={self.folder}/card.qcow2,if=virtio
            -drive file={self.folder}/sources.img,if=virtio,format=raw,readonly=on
            -device qemu-xhci -device virtio-serial-pci -mon monitor
            -chardev file,id=console,path={self.folder}/console -device virtconsole,chardev=console
            -device virtserialport,chardev=shell,nr=7""".split()
        for name in listeners:
            options += ["-chardev", f"socket,id={name},path={self._sockets.name}/{name}"]
        kernel = f"console=hvc0 quiet systemd.wants=agent.service closed_switches={switches}"
        kernel += f" systemd.getty_auto=no systemd.mask=getty.target {_FOR_SPEED}"
        command = [*system.BOARD, *options, "-append", kernel]
        self._qemu = subprocess.Popen(command, stdin=subprocess.DEVNULL)
        for name, listener in listeners.items():
            with listener:
                self._links[name] = listener.accept()[0]
        self._answer(PATIENCE)

    def cut_power(self):
        """The guest loses all that it has not synced."""
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()
        while self._links:
            self._links.popitem()[1].close()

    def reboot(self, **options):
        self.sh("systemd-run --on-active=1 systemctl poweroff")
        until(lambda: not self.is_on, "the machine to stop")
        self.power_on(**options)

    def close(self):
        self.cut_power()
        self._sockets.cleanup()

    def sh(self, line, *, status=0, seconds=PATIENCE):
        """Runs one line of bash as root. With `status=None` it may fail."""
        self._links["shell"].sendall(f"{line}\n".encode())
        output, got = self._answer(seconds)
        assert status in (None, got), f"{line} gave {got}:\n{output}"
        return output

    def hand(self, steps):
        """Steps such as "c23 w100 o23", which the kernel times."""
        for step in steps.split():
            if step[0] != "w":
                (self.closed.add if step[0] == "c" else self.closed.discard)(int(step[1:]))
        self.sh(f"echo {steps} >/sys/module/virtual_pi/parameters/hand")

    def plug_oled(self, *, plugged):
        self.sh(f"echo {int(plugged)} >/sys/module/virtual_pi/parameters/oled_plugged")
        if not plugged:
            self.screen.lose_power()

    def plug_reader(self, *, plugged):
        plug = "device_add usb-serial,id=reader,chardev=reader" if plugged else "device_del reader"
        self._links["monitor"].sendall(f"{plug}\n".encode())

    def reader_sends(self, line):
        self._links["reader"].sendall(f"{line}\n".encode())

    def _listen(self, name):
        (path := Path(self._sockets.name, name)).unlink(missing_ok=True)
        listener = socket.create_server(str(path), family=socket.AF_UNIX)
        listener.settimeout(PATIENCE)
        return listener

    def _answer(self, seconds):
        shell, received = self._links["shell"], b""
        shell.settimeout(seconds)
        while not (_END_OF_ANSWER in received and received.endswith(b"\n")):
            piece = shell.recv(4096)
            assert piece, f"the machine stopped: {(self.folder / 'console').read_text()[-2000:]}"
            received += piece
        output, _, status = received.rpartition(_END_OF_ANSWER)
        return output.decode(errors="replace"), int(status)

    def _make_source_disk(self):
        sources = self.folder / "sources"
        for name in ("firmware_py", "systemd"):
            uncompiled = shutil.ignore_patterns("__pycache__")
            shutil.copytree(ROOT / name, sources / "new" / name, ignore=uncompiled)
        for name in ("pyproject.toml", "README.md", "LICENSE", "shutbox.example.toml"):
            shutil.copy(ROOT / name, sources / "new")
        archive = ["git", "-C", ROOT, "archive", "--prefix=old/", FIRST_RELEASE]
        old = subprocess.run(archive, capture_output=True)
        if old.returncode == 0:
            system.run("tar", "-xC", sources, input=old.stdout)
        system.make_disk(sources, self.folder / "sources.img", "64M")
        return old.returncode == 0

"""Builds the virtual Pi's disk, kernel and board, and keeps them outside the checkout.

python -m tests.pi.system bookworm|trixie
"""

import hashlib
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs

from tests.helpers import ROOT

GUEST = Path(__file__).with_name("guest")
CACHE = platformdirs.user_cache_path("shutbox") / "virtual-pi"
LOCK = ROOT / "systemd/requirements.lock"
PYTHONS = {"bookworm": "3.11", "trixie": "3.13"}
BOARD = ["qemu-system-aarch64", "-cpu", "cortex-a53", "-m", "512", "-nic", "none", "-nographic"]
ZERO_2_W = "902120"

# Each program, and the Debian package that has it.
HOST_NEEDS = {
    "qemu-system-aarch64": "qemu-system-arm",
    "qemu-img": "qemu-utils",
    "mmdebstrap": "mmdebstrap",
    "arch-test": "arch-test",
    "fdtput": "device-tree-compiler",
    "mke2fs": "e2fsprogs",
    "depmod": "kmod",
    "cpio": "cpio",
}
# What Raspberry Pi OS Lite comes with, as far as the box cares, and most of what the installers ask
# for. The rest comes from a folder on the disk, so that they really run apt.
ROOT_PACKAGES = "dbus kmod procps systemd systemd-sysv udev polkitd python3-numpy python3-pil"
ROOT_PACKAGES += " python3-pip python3-spidev python3-venv"
BUILD_PACKAGES = "busybox-static linux-headers-arm64 linux-image-arm64 make mawk"
EARLY_MODULES = ("virtio_pci", "virtio_blk", "virtio_console", "crc32c_generic", "ext4")
LATER_MODULES = ("i2c_dev", "spidev", "xhci_pci", "ftdi_sio", "cdc_acm")
CONFIG_TXT = "dtparam=audio=on\ndtoverlay=vc4-kms-v3d\n[pi4]\narm_boost=1\n"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, **options)
    if done.returncode:
        output = (done.stdout + done.stderr).decode(errors="replace")[-3000:]
        sys.exit(f"{' '.join(map(str, command))} failed:\n{output}")
    return done.stdout


def check_host():
    lacking = [package for program, package in HOST_NEEDS.items() if not shutil.which(program)]
    if lacking:
        sys.exit(f"The virtual Pi needs more. On Debian: sudo apt install {' '.join(lacking)}")


def check_builder():
    if os.geteuid():
        sys.exit("Building the virtual Pi needs root, for chroot. Use sudo.")
    if subprocess.run(["arch-test", "arm64"], capture_output=True).returncode:
        sys.exit(
            "Building the virtual Pi runs ARM programs: sudo apt install qemu-user-static. Without "
            "systemd, register qemu-aarch64 with binfmt_misc too, as .ci/run does."
        )


def step(folder, inputs, build):
    """Builds the folder, unless it was finished from the same inputs."""
    stamp, digest = folder.with_suffix(".done"), hashlib.sha256(repr(inputs).encode()).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        check_builder()
        print(f"Building {folder}", flush=True)
        stamp.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        build(folder)
        stamp.write_text(digest)


def mirror():
    """The one that is asked for, or the host's own. With neither, mmdebstrap has a default."""
    own = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").decode()
    return os.environ.get("DEBIAN_MIRROR", own).split()[:1]


def bootstrap(suite, folder, *options):
    keyring = "--keyring=/usr/share/keyrings/debian-archive-keyring.gpg"
    run("mmdebstrap", "--arch=arm64", keyring, *options, suite, folder, *mirror())


def build_root(suite, folder):
    unread = (f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("doc", "locale", "man"))
    bootstrap(suite, folder, "--variant=apt", f"--include={ROOT_PACKAGES}", *unread)


def build_toolbox(suite, folder):
    """Unpacked and never installed: only its compiler, its kernel and its busybox are wanted."""
    packages = ("--include=?essential", f"--include={BUILD_PACKAGES}")
    bootstrap(suite, folder, "--variant=extract", *packages)
    (folder / "usr/bin/awk").symlink_to("mawk")


def module_files(toolbox, version, names):
    """In the order in which they load. Those built into the kernel have no file."""
    lines = run("modprobe", "-d", toolbox, "-S", version, "--show-depends", "-a", *names).decode()
    paths = (line.split()[1] for line in lines.splitlines() if line.startswith("insmod"))
    return [Path(path) for path in dict.fromkeys(paths)]


def build_boot(toolbox, folder):
    """The kernel, its modules and ours, the initramfs, and a device tree that says it is a Pi."""
    (kernel,) = toolbox.glob("boot/vmlinuz-*")
    version = kernel.name.removeprefix("vmlinuz-")
    shutil.copy(kernel, folder / "vmlinuz")
    (work := toolbox / "module").mkdir(exist_ok=True)
    shutil.copy(GUEST / "virtual_pi.c", work)
    (work / "Makefile").write_text("obj-m := virtual_pi.o\n")
    run("chroot", toolbox, "make", "-C", f"/usr/src/linux-headers-{version}", "M=/module")
    run("depmod", "-b", toolbox, version)

    initramfs = folder / "initramfs"
    for name in ("bin", "dev", "modules", "root"):
        (initramfs / name).mkdir(parents=True)
    for number, path in enumerate(module_files(toolbox, version, EARLY_MODULES)):
        packed = path.read_bytes()
        unpacked = lzma.decompress(packed) if path.suffix == ".xz" else packed
        (initramfs / f"modules/{number:02}.ko").write_bytes(unpacked)
    shutil.copy(toolbox / "bin/busybox", initramfs / "bin")
    shutil.copy(work / "virtual_pi.ko", initramfs)
    shutil.copy(GUEST / "init", initramfs)
    names = "\n".join(str(path.relative_to(initramfs)) for path in initramfs.rglob("*")).encode()
    (folder / "initrd").write_bytes(run("cpio", "-oH", "newc", input=names, cwd=initramfs))

    modules = toolbox / "lib/modules"
    listings = (modules / version).glob("modules.[bo][ur]*")  # what is built in, and the order
    for path in [*module_files(toolbox, version, EARLY_MODULES + LATER_MODULES), *listings]:
        kept = folder / "lib/modules" / path.relative_to(modules)
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, kept)
    run("depmod", "-b", folder, version)

    tree = folder / "board.dtb"
    run(*BOARD, "-M", f"virt,dumpdtb={tree}")
    run("fdtput", "-pt", "x", tree, "/system", "linux,revision", ZERO_2_W)
    run("fdtput", "-t", "s", tree, "/pl011@9000000", "status", "disabled")  # our module has it


def download_wheels(python, folder, *wanted):
    systems = [f"manylinux_2_{glibc}_aarch64" for glibc in range(17, 37)] + [
        "manylinux2014_aarch64"
    ]
    options = [f"--python-version={python}", *(f"--platform={system}" for system in systems)]
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    run(*pip, *options, "--dest", folder, *wanted)


def build_repository(suite, folder):
    """Stand-ins for what the installers still lack. lgpio is PyPI's, where there is a wheel."""
    listing = ""
    for name in ("i2c-tools", "python3-lgpio"):
        fields = f"Package: {name}\nVersion: 1\nArchitecture: arm64\nDescription: a stand-in\n"
        with tempfile.TemporaryDirectory() as scratch:
            package, deb = Path(scratch, "package"), folder / f"{name}.deb"
            (package / "DEBIAN").mkdir(parents=True)
            (package / "DEBIAN/control").write_text(f"{fields}Maintainer: nobody\n")
            if (name, suite) == ("python3-lgpio", "bookworm"):
                download_wheels(PYTHONS[suite], scratch, "lgpio==0.2.2.0")
                with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
                    wheel.extractall(package / "usr/lib/python3/dist-packages")
            run("dpkg-deb", "--build", package, deb)
        size, digest = deb.stat().st_size, hashlib.sha256(deb.read_bytes()).hexdigest()
        listing += f"{fields}Filename: ./{deb.name}\nSize: {size}\nSHA256: {digest}\n\n"
    (folder / "Packages").write_text(listing)


def build_disk(suite, home, folder):
    root = folder / "root"
    run("cp", "-a", home / "root", root)
    run("cp", "-a", home / "boot/lib/modules", root / "usr/lib")
    download_wheels(PYTHONS[suite], root / "srv/packages", "-r", LOCK)
    download_wheels(PYTHONS[suite], root / "srv/packages", "setuptools")  # the first release asks
    build_repository(suite, root / "srv/packages")
    texts = {
        "boot/firmware/config.txt": CONFIG_TXT,
        "etc/apt/sources.list": "deb [trusted=yes] file:/srv/packages ./\n",
        "etc/fstab": "/dev/vda / ext4 defaults,noatime 0 0\n/dev/vdb /mnt ext4 ro,nofail 0 0\n",
        "etc/pip.conf": "[global]\nno-index = true\nfind-links = /srv/packages\n",
        "etc/sysusers.d/pi.conf": "g gpio -\ng i2c -\ng spi -\n",
        "etc/systemd/journald.conf": "[Journal]\nStorage=volatile\n",
        "etc/udev/rules.d/99-com.rules": (GUEST / "99-com.rules").read_text(),
        "etc/systemd/system/agent.service": (GUEST / "agent.service").read_text(),
    }
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    shutil.copy(GUEST / "agent", root / "usr/local/bin")
    for command in ("systemd-sysusers", "systemd-machine-id-setup"):
        run("chroot", root, command)
    make_disk(root, folder / "disk.img", "2G")
    shutil.rmtree(root)


def make_disk(contents, image, size):
    run("mke2fs", "-q", "-t", "ext4", "-E", "lazy_itable_init=0", "-d", contents, image, size)


def build(suite):
    if suite not in PYTHONS:
        sys.exit(f"There is no virtual Pi on {suite}. Use one of: {', '.join(PYTHONS)}.")
    check_host()
    home, guest = CACHE / suite, [path.read_bytes() for path in sorted(GUEST.iterdir())]
    with ThreadPoolExecutor() as meanwhile:
        root = meanwhile.submit(
            step, home / "root", ROOT_PACKAGES, lambda to: build_root(suite, to)
        )
        step(home / "toolbox", BUILD_PACKAGES, lambda to: build_toolbox(suite, to))
        boot_inputs = (BUILD_PACKAGES, EARLY_MODULES, LATER_MODULES, guest)
        step(home / "boot", boot_inputs, lambda to: build_boot(home / "toolbox", to))
        root.result()
    disk_inputs = (ROOT_PACKAGES, boot_inputs, LOCK.read_text(), Path(__file__).read_text())
    step(home / "disk", disk_inputs, lambda to: build_disk(suite, home, to))


if __name__ == "__main__":
    build(sys.argv[1])

"""Bare Debian systems, of this machine's release and from its mirrors. Each has a user with sudo.

Each command runs in namespaces of its own, so none of its mounts or processes outlives it. If
CCACHE_DIR is set, that cache is lent to the systems, read-only, with the other CCACHE_* settings.
"""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ENTER = """
set -e
root=$1 && shift
mount --bind "$root" "$root"
mount -t proc proc "$root/proc"
mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
mount -t tmpfs tmpfs "$root/dev/shm"
mount -t sysfs -o ro sysfs "$root/sys"
[ -z "$CCACHE_DIR" ] || mount --mkdir --bind -o ro "$CCACHE_DIR" "$root/ccache"
chroot "$root" "$@"
exit  # Until here, this shell is process 1 and reaps orphans.
"""
PRIVATELY = ["unshare", "--mount", "--pid", "--fork", "--kill-child"]


def output(*command):
    return subprocess.check_output(command, text=True).strip()


def variables():
    """Besides a login's, those that tell pip where this machine gets packages."""
    given = {k: v for k, v in os.environ.items() if k.startswith(("PIP_", "CCACHE_"))}
    if "CCACHE_DIR" in given:
        given |= {"CCACHE_DIR": "/ccache", "CCACHE_BASEDIR": "/home/user/hibana"}
        given |= {"CCACHE_READONLY": "1", "CCACHE_TEMPDIR": "/tmp", "CCACHE_NOSTATS": "1"}
    return given | {"HOME": "/home/user", "LANG": "C.UTF-8", "PATH": "/usr/local/bin:/usr/bin:/bin"}


class System:
    def __init__(self, root):
        self.root = root
        self.home = root / "home" / "user"

    def run(self, script, *words, user="user"):
        """Runs a shell script in the user's home, and gives its standard output."""
        login = ["setpriv", "--reuid", user, "--regid", user, "--init-groups"]
        login += ["env", "-i", "-C", "/home/user", *map("=".join, variables().items())]
        command = [*PRIVATELY, "sh", "-c", ENTER, "sh", self.root, *login, "sh", "-ec", script]
        done = subprocess.run(
            [*command, "sh", *words], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    def give(self, *paths):
        """Copies files or folders into the user's home."""
        output("cp", "-a", *paths, self.home)
        self.run("chown -R user: .", user="root")

    def add_tools(self, prefix, *commands):
        """Copies in an installation that is not Debian's, and puts its commands on the path."""
        if prefix == Path("/usr"):
            pytest.skip(f"{commands[0]} is one of this system's packages, and cannot be copied")
        inside = self.root / prefix.relative_to("/")
        shutil.copytree(prefix, inside, symlinks=True, dirs_exist_ok=True)
        for command in map(Path, commands):
            if command.resolve().is_relative_to(prefix):
                (self.root / "usr/local/bin" / command.name).unlink(missing_ok=True)
                (self.root / "usr/local/bin" / command.name).symlink_to(command.resolve())
            else:  # a script that starts it
                shutil.copy2(command, self.root / "usr/local/bin")

    def add_python(self):
        prefix = Path(sys.base_prefix).resolve()
        self.add_tools(prefix, prefix / "bin" / f"python3.{sys.version_info.minor}")

    def add_gcc_and_cmake(self):
        cmake = Path(shutil.which("cmake")).resolve().parents[1]
        self.add_tools(cmake, *map(shutil.which, ["cmake", "ctest", "cpack"]))
        internals = output("g++", "-print-search-dirs").splitlines()[0].removeprefix("install: ")
        gcc = Path(internals).resolve().parents[3]
        self.add_tools(gcc, *map(shutil.which, ["g++", "c++", "gcc", "cc"]))
        # As GCC's own instructions ask, so that what it builds finds its runtime.
        (self.root / "etc/ld.so.conf.d/00-gcc.conf").write_text(f"{gcc}/lib64\n{gcc}/lib\n")
        self.run("/sbin/ldconfig", user="root")


@pytest.fixture(scope="session")
def bare():
    """Made once and kept, to be copied."""
    if not os.environ.get("HIBANA_CLEAN_ROOT"):
        pytest.skip("scripts/test-clean-root runs these")
    folder = Path(os.environ["HIBANA_CLEAN_ROOT"]).resolve()
    if not (folder / "base").exists():
        release = platform.freedesktop_os_release()["VERSION_CODENAME"]
        mirrors = output("apt-get", "indextargets", "--format=$(REPO_URI)", f"Codename: {release}")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(folder / "partial", ignore_errors=True)
        options = ["--variant=minbase", "--include=sudo,ca-certificates", release]
        output(*PRIVATELY, "debootstrap", *options, folder / "partial", mirrors.split()[0])
        (folder / "partial").rename(folder / "base")
    return folder / "base"


@pytest.fixture(scope="module")
def system(bare, request):
    """A fresh one for each file of tests. It stays afterwards, to be looked at."""
    made = System(bare.with_name(request.path.stem.removeprefix("test_")))
    shutil.rmtree(made.root, ignore_errors=True)
    output("cp", "-a", bare, made.root)
    (made.root / "etc/apt/sources.list").unlink()
    apt = Path("/etc/apt")
    sources = [*apt.glob("sources.list"), *apt.glob("sources.list.d/*")]
    output("cp", "-a", "--parents", *sources, "/usr/local/share/ca-certificates", made.root)
    made.home.mkdir()
    (made.root / "etc/sudoers.d/user").write_text("user ALL=(ALL) NOPASSWD: ALL\n")
    (made.root / "etc/hosts").write_text(f"127.0.0.1 localhost {platform.node()}\n")
    prepare = "PATH=/usr/sbin:$PATH; useradd user; chown user: .; update-ca-certificates"
    made.run(prepare, user="root")
    return made

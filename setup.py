"""Builds libtilecount with the project's own Autotools, and puts it inside the Python package."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Extension, setup  # type: ignore[import]
from setuptools.command.build_ext import build_ext  # type: ignore[import]

ROOT = Path(__file__).resolve().parent
SONAME = "libtilecount.so.1"
NEEDS = "gcc, make, autoconf, automake, libtool, pkg-config and libgmp-dev; and libplanarity-dev for planar graphs"


def products(folder: str, names: list[str]) -> set[str]:
    """What a build or a tool may have left in the tree."""
    patterns = [".*", "*.o", "*.lo", "*.la", "config.status", "autom4te.cache", "Makefile"]
    left: set[str] = shutil.ignore_patterns(*patterns)(folder, names)
    is_elsewhere = {name for name in names if any(Path(folder, name, mark).exists() for mark in ("config.status", "pyvenv.cfg"))}
    return left | is_elsewhere | ({name for name in names if name.startswith("build")} if Path(folder) == ROOT else set())


class Autotools(build_ext):  # type: ignore[misc]
    """Works in a copy, which leaves the tree as it is, configured or not."""

    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")[:-1], SONAME)

    def build_extension(self, ext: Extension) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            tree = Path(scratch, "tilecount")
            shutil.copytree(ROOT, tree, symlinks=True, ignore=products)
            steps = [["autoreconf", "--install"], ["./configure", "--disable-dependency-tracking"],
                     ["make", f"-j{len(os.sched_getaffinity(0))}", "libtilecount.la"]]
            # A release's tarball comes with its configure, and needs no autoreconf.
            if (ROOT / "configure").exists() and (ROOT / "build-aux").exists() and not (ROOT / ".git").exists():
                shutil.copytree(ROOT / "build-aux", tree / "build-aux")
                del steps[0]
            for step in steps:
                if not shutil.which(step[0]) and not step[0].startswith("./") or subprocess.run(step, cwd=tree).returncode:
                    raise SystemExit(f"tilecount: {step[0]} failed. The build needs (in Debian's names) {NEEDS}.")
            target = Path(self.get_ext_fullpath(ext.name))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(tree / ".libs" / SONAME, target)


setup(version=re.findall(r"AC_INIT\(\[tilecount\], \[(.*?)\]", (ROOT / "configure.ac").read_text())[0],
      ext_modules=[Extension("tilecount.libtilecount", sources=[])], cmdclass={"build_ext": Autotools})

"""Builds other revisions of tilecount from git."""

import os
import subprocess
from pathlib import Path

from measure import HERE, Failure

BUILD_SCRIPT = """git -C "$0" archive "$1" | tar x && autoreconf -i &&
./configure --disable-shared --enable-static && make -j"$2" tilecount"""


def built_revision(build: Path, revision: str) -> Path:
    """The command of a revision, built once with the default flags."""
    found = subprocess.run(["git", "-C", HERE, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}"],
                           capture_output=True, text=True, check=False)
    if found.returncode != 0:
        raise Failure(f"git knows no revision {revision} here; a full clone is needed")
    commit = found.stdout.strip()
    folder = build / "bench" / "revisions" / commit
    if not (folder / "tilecount").exists():
        folder.mkdir(parents=True, exist_ok=True)
        with open(folder / "build.log", "wb") as log:
            argv = ["sh", "-c", BUILD_SCRIPT, str(HERE.parent), commit, str(os.cpu_count())]
            if subprocess.run(argv, cwd=folder, stdout=log, stderr=log, check=False).returncode != 0:
                raise Failure(f"{revision} does not build; see {log.name}")
    return folder / "tilecount"

"""Runs tilecount beside its peers and against its budgets, checks the answers, and prints a table.

Each module in groups/ is a group of rows, with a function run(bench). A job that needs only a
budget and a digest is a line of timed.tsv. The exit status is 1 if a job failed or was wrong.
"""

import argparse
import importlib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import HERE, Bench, Failure
from revisions import built_revision
from timed import run_timed, timed_rows

# The last prints a table of its own.
GROUPS = sorted((path.stem for path in HERE.glob("groups/*.py")), key=lambda name: (name == "growth", name))


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build directory")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"by default, all: {' '.join(GROUPS)}")
    parser.add_argument("--row", default="", metavar="TEXT", help="run only the rows of timed.tsv that hold this text")
    parser.add_argument("--against", metavar="REVISION", help="a git revision, or a built command, to run each job too")
    parser.add_argument("--unit", type=Path, metavar="COMMAND", help="release 1.1.0, which is otherwise built from git")
    options = parser.parse_intermixed_args()
    if not set(options.groups) <= set(GROUPS):
        parser.error(f"the groups are {' '.join(GROUPS)}")
    if not any(options.row in row.line for row in timed_rows()):
        parser.error(f"no row of timed.tsv holds {options.row!r}")
    return options


def other_command(build: Path, against: str | None) -> Path | None:
    if not against:
        return None
    try:
        return Path(against).resolve() if Path(against).is_file() else built_revision(build, against)
    except Failure as failure:
        raise SystemExit(f"bench: {failure}") from None


def run_group(bench: Bench, name: str) -> None:
    try:
        if bench.match:
            run_timed(bench, name)
        else:
            importlib.import_module(f"groups.{name}").run(bench)
    except (Failure, subprocess.CalledProcessError) as failure:
        bench.failure(f"the rest of the group {name}", str(failure))


def main() -> int:
    options = read_arguments()
    build = options.build.resolve()
    against, unit = other_command(build, options.against), options.unit and options.unit.resolve()
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"CPU: {cpu[1] if cpu else 'unknown'}", flush=True)
    subprocess.run([build / "tilecount", "--version"], check=True)
    print("\n| Job | tilecount | Beside | Ratio | Target |\n|---|---|---|---|---|")
    os.chdir(HERE)  # Jobs name the files in graphs/.
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(build, Path(scratch), against, unit, options.row)
        for name in options.groups or GROUPS:
            run_group(bench, name)
    print(f"\nTargets missed: {bench.missed}, of which failed or wrong: {bench.failed}")
    return int(bench.failed > 0)


if __name__ == "__main__":
    sys.exit(main())

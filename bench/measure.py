"""Times whole processes, and prints one row of the report for each comparison."""

import math
import os
import shlex
import signal
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Timings vary by about a fifth from run to run, so only more than that counts as a regression.
REGRESSION = "<= 1.25"
# These may print any one of many right answers.
FREE_TO_DIFFER = {"sample", "solve", "list"}


class Failure(Exception):
    """A command was refused, failed, ran too long or gave a wrong answer."""


@dataclass
class Measurement:
    """The runs of one command."""

    argv: list[str]
    output: Path
    peak_bytes: int
    walls: list[float] = field(default_factory=list)
    cpus: list[float] = field(default_factory=list)

    @property
    def wall(self) -> float:
        return statistics.median(self.walls)

    @property
    def cpu(self) -> float:
        return statistics.median(self.cpus)

    def text(self) -> str:
        return self.output.read_text()


def run_once(argv: list[str], output: Path) -> tuple[float, float]:
    """Wall and CPU seconds."""
    output.unlink(missing_ok=True)
    messages = output.with_suffix(".err")
    with open(os.devnull, "rb") as source, open(output, "wb") as sink, open(messages, "wb") as errors:
        actions = [(os.POSIX_SPAWN_DUP2, file.fileno(), number) for number, file in enumerate([source, sink, errors])]
        start = time.perf_counter()
        child = os.posix_spawnp(argv[0], argv, os.environ, file_actions=actions)
        _, status, usage = os.wait4(child, 0)
        wall = time.perf_counter() - start
    cpu, code = usage.ru_utime + usage.ru_stime, os.waitstatus_to_exitcode(status)
    if code == 128 + signal.SIGXCPU:
        raise Failure(f"stopped after {show_seconds(cpu)}")
    if code != 0:
        raise Failure(f"exit {code}: {' '.join(messages.read_text().split())[:160]}")
    return wall, cpu


def repeat(results: list[Measurement], seconds: float, least: int) -> None:
    for _ in range(301):
        for result in [r for r in results if sum(r.walls) < seconds or len(r.walls) < least]:
            wall, cpu = run_once(result.argv, result.output)
            result.walls.append(wall)
            result.cpus.append(cpu)


class Bench:
    def __init__(self, build: Path, scratch: Path, against: Path | None, unit_command: Path | None, match: str) -> None:
        self.build = build
        self.scratch = scratch
        self.against = against  # another tilecount, which runs each of our jobs too
        self.unit_command = unit_command  # release 1.1.0, if it need not be built
        self.match = match  # only the timed rows that hold this text are run
        self.outputs = 0
        self.missed = 0
        self.failed = 0

    def tilecount(self, line: str, threads: int = 1) -> list[str]:
        return [str(self.build / "tilecount"), *shlex.split(line), f"--threads={threads}"]

    def peer(self, name: str, line: str) -> list[str]:
        return [str(self.build / "bench" / name), *shlex.split(line)]

    def first_run(self, argv: list[str], cpu_limit: float | None = None) -> Measurement:
        """Under GNU time, since a child of Python would report Python's memory."""
        self.outputs += 1
        output, peak = self.scratch / f"out{self.outputs}", self.scratch / "peak"
        limit = ["prlimit", "--core=0", f"--cpu={math.ceil(cpu_limit)}:"] if cpu_limit else []
        wall, cpu = run_once(["time", "-f", "%M", "-o", str(peak), *limit, *argv], output)
        result = Measurement(argv, output, 1024 * int(peak.read_text()))
        if wall > 1:
            result.walls.append(wall)
            result.cpus.append(cpu)
        return result

    def measure(self, *commands: list[str], seconds: float = 3, least: int = 1,
                cpu_limit: float | None = None) -> list[Measurement]:
        """Runs the commands in turn, each until it has had `seconds` and `least` runs."""
        results = [self.first_run(argv, cpu_limit) for argv in commands]
        repeat(results, seconds, least)
        for result in results:
            if self.against and result.argv[0] == str(self.build / "tilecount"):
                self.compare(result, self.against, seconds, least)
        return results

    def compare(self, ours: Measurement, other: Path, seconds: float, least: int) -> None:
        """A row for the same job by another revision, which may be unable to do it."""
        job = "`" + shlex.join(ours.argv[1:]).replace(f"{self.scratch}/", "") + "`"
        try:
            theirs = self.first_run([str(other), *ours.argv[1:]], cpu_limit=10 + 20 * ours.cpu)
        except Failure as failure:
            print(f"| {job} | {show(ours)} | other revision: {failure} | | |", flush=True)
            return
        repeat([theirs], seconds, least)
        if ours.argv[1] not in FREE_TO_DIFFER and ours.text().split() != theirs.text().split():
            self.failure(job, "the other revision prints another answer")
        else:
            self.row(job, show(ours), f"other revision: {show(theirs)}", ours.wall / theirs.wall, REGRESSION)

    def alone(self, line: str) -> None:
        """A row for a job that has no peer."""
        (ours,) = self.measure(self.tilecount(line))
        if not self.against:
            print(f"| `{line}` | {show(ours)} | | | |", flush=True)

    def failure(self, job: str, cause: str) -> None:
        self.missed += 1
        self.failed += 1
        print(f"| {job} | {cause} | | | MISSED |", flush=True)

    def explain(self, line: str) -> str:
        argv = self.tilecount(f"{line} --explain --format json")
        return subprocess.run(argv, capture_output=True, text=True, check=False).stdout

    def row(self, job: str, ours: str, beside: str, ratio: float, target: str) -> None:
        """`target` is like ">= 10" or "<= 3", or empty."""
        verdict = ""
        if target:
            bound = float(target[2:])
            met = ratio >= bound if target.startswith(">") else ratio <= bound
            self.missed += not met
            verdict = target if met else f"{target} MISSED"
        figure = f"{ratio:.0f}" if ratio >= 100 else f"{ratio:.3g}"
        print(f"| {job} | {ours} | {beside} | {figure} | {verdict} |", flush=True)


def show_seconds(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def show_bytes(size: float) -> str:
    return f"{size / 2**30:.3g} GiB" if size >= 1000 * 2**20 else f"{size / 2**20:.3g} MiB"


def show(result: Measurement) -> str:
    return f"{show_seconds(result.wall)}, {show_bytes(result.peak_bytes)}"


def require_agreement(job: str, *results: Measurement) -> None:
    answers = {tuple(result.text().split()) for result in results}
    if len(answers) != 1 or answers == {()}:
        raise Failure(f"the answers to {job} differ")

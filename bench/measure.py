"""Times whole processes, and prints one row of the report for each comparison."""

import os
import shlex
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path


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
    with open(output, "wb") as sink, open(os.devnull, "rb") as source:
        actions = [(os.POSIX_SPAWN_DUP2, source.fileno(), 0), (os.POSIX_SPAWN_DUP2, sink.fileno(), 1)]
        start = time.perf_counter()
        child = os.posix_spawnp(argv[0], argv, os.environ, file_actions=actions)
        _, status, usage = os.wait4(child, 0)
        wall = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"bench: {shlex.join(argv)} failed")
    return wall, usage.ru_utime + usage.ru_stime


class Bench:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.build = build
        self.scratch = scratch
        self.outputs = 0
        self.missed = 0

    def tilecount(self, line: str, threads: int = 1) -> list[str]:
        return [str(self.build / "tilecount"), *shlex.split(line), f"--threads={threads}"]

    def peer(self, name: str, line: str) -> list[str]:
        return [str(self.build / "bench" / name), *shlex.split(line)]

    def first_run(self, argv: list[str]) -> Measurement:
        """Under GNU time, since a child of Python would report Python's memory."""
        self.outputs += 1
        output, peak = self.scratch / f"out{self.outputs}", self.scratch / "peak"
        wall, cpu = run_once(["time", "-f", "%M", "-o", str(peak), *argv], output)
        result = Measurement(argv, output, 1024 * int(peak.read_text()))
        if wall > 1:
            result.walls.append(wall)
            result.cpus.append(cpu)
        return result

    def measure(self, *commands: list[str], seconds: float = 3, least: int = 1) -> list[Measurement]:
        """Runs the commands in turn, each until it has had `seconds` and `least` runs."""
        results = [self.first_run(argv) for argv in commands]
        for _ in range(301):
            due = [r for r in results if sum(r.walls) < seconds or len(r.walls) < least]
            for result in due:
                wall, cpu = run_once(result.argv, result.output)
                result.walls.append(wall)
                result.cpus.append(cpu)
        return results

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
        raise SystemExit(f"bench: the answers to {job} differ")

"""Runs the rows of timed.tsv, and checks the digest, the CPU time and the peak memory of each."""

import functools
import re
from dataclasses import dataclass

from measure import HERE, Bench, Failure, show_bytes, show_seconds
from revisions import built_revision

# Release 1.1.0 sets the unit, so that a budget does not shrink when this job gets faster.
UNIT_REVISION, UNIT_JOB = "8dd120f", "4000x4002"
DIGEST_MODULUS = 10**9 + 7
# A job is stopped once it has had this many times its budget.
PATIENCE = 3


@dataclass
class TimedRow:
    group: str
    line: str
    budget: float  # in units
    peak_bytes: int | None
    digest: int | None


def timed_rows() -> list[TimedRow]:
    lines = [line.split("\t") for line in (HERE / "timed.tsv").read_text().splitlines() if not line.startswith("#")]
    return [TimedRow(group, line, float(budget), None if peak == "-" else int(peak) << 20,
                     None if digest == "-" else int(digest)) for group, line, budget, peak, digest in lines]


@functools.cache
def unit_seconds(bench: Bench) -> float:
    command = bench.unit_command or built_revision(bench.build, UNIT_REVISION)
    (result,) = bench.measure([str(command), UNIT_JOB, "--threads=1"], seconds=0, least=3)
    print(f"| the unit: `{UNIT_JOB}` by release 1.1.0, CPU | | {show_seconds(result.cpu)} | | |", flush=True)
    return result.cpu


def digest(text: str) -> int:
    """The sum of every run of digits. A long run is read in pieces, since int() takes quadratic time."""
    total = 0
    for digits in re.findall("[0-9]+", text):
        value = 0
        for start in range(0, len(digits), 500):
            piece = digits[start:start + 500]
            value = (value * pow(10, len(piece), DIGEST_MODULUS) + int(piece)) % DIGEST_MODULUS
        total += value
    return total % DIGEST_MODULUS


def run_row(bench: Bench, row: TimedRow, unit: float) -> None:
    (result,) = bench.measure(bench.tilecount(row.line), seconds=1, least=3,
                              cpu_limit=1 + PATIENCE * row.budget * unit)
    if row.digest is not None and (found := digest(result.text())) != row.digest:
        raise Failure(f"wrong answer: the digest is {found}, not {row.digest}")
    bench.row(f"`{row.line}`, CPU", f"{show_seconds(result.cpu)}, {show_bytes(result.peak_bytes)}", "the unit",
              result.cpu / unit, f"<= {row.budget:g}")
    if row.peak_bytes is not None:
        bench.row("the same, memory", show_bytes(result.peak_bytes), f"allowed: {show_bytes(row.peak_bytes)}",
                  result.peak_bytes / row.peak_bytes, "<= 1")


def run_timed(bench: Bench, group: str) -> None:
    for row in timed_rows():
        if row.group == group and bench.match in row.line:
            unit = unit_seconds(bench)
            try:
                run_row(bench, row, unit)
            except Failure as failure:
                bench.failure(f"`{row.line}`", str(failure))

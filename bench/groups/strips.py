"""Strips under symmetry, joined edges and statistics, and a few pieces on a large board."""

import csv
import math
import random
import re
import subprocess

from measure import Bench, Failure, show, show_seconds
from timed import run_timed, unit_seconds

TERMS = 1000
NARROW = 4  # cells across
LISTED = 12
PATIENCE = 10  # units


def cells_across(definition: str) -> int | None:
    """None unless exactly one side grows. The vertices of a graph are not counted, so it is never narrow."""
    if "--layers" in definition:
        return NARROW + 1
    sides = definition.split()[0].split("x")
    fixed = [int(side) for side in sides if side.isdigit()]
    growing = [side for side in sides if re.fullmatch(r"\d*n([+-]\d+)?", side)]
    return math.prod(fixed) if fixed and len(growing) == 1 and len(fixed) + 1 == len(sides) else None


def repeats(definition: str) -> bool:
    """Whether nothing but the board and its holes depends on n. The bars of a strip do, once they have weights."""
    options = re.sub(r"--(hole|layers) \S+", "", definition.partition(" ")[2])
    return not re.search(r"(?<![a-z])n(?![a-z])", options) and not ("bars" in options and "--weight" in options)


def catalogued_strips(bench: Bench) -> None:
    unit = unit_seconds(bench)
    listing = subprocess.run([bench.build / "tilecount", "catalogue", "--format=csv"], capture_output=True, text=True, check=True)
    timed = []
    for entry in csv.DictReader(listing.stdout.splitlines()):
        across = cells_across(entry["definition"]) if entry["kind"] == "sequence" else None
        if across is None:
            continue
        first = int(entry["offset"])
        line = f"seq {entry['id']} {first}..{first + TERMS - 1}"
        try:
            (result,) = bench.measure(bench.tilecount(line), seconds=0, cpu_limit=PATIENCE * unit)
            seconds = result.cpu
        except Failure:
            seconds = math.inf
        timed.append((seconds, entry["id"], entry["definition"], across <= NARROW and repeats(entry["definition"])))
    timed.sort(reverse=True)
    late = [name for seconds, name, _, _ in timed if math.isinf(seconds)]
    print(f"| {len(late)} of {len(timed)} catalogued strips pass {PATIENCE} units | {' '.join(late)} | | | |")
    for seconds, name, definition, _ in timed[len(late):len(late) + LISTED]:
        shown = definition.replace("|", "\\|")
        bench.row(f"{TERMS} terms of {name}, `{shown}`, CPU", show_seconds(seconds), "the unit", seconds / unit, "")
    seconds, name, _, _ = next(row for row in timed if row[3])
    bench.row(f"the slowest that repeats and is at most {NARROW} across: {name}", show_seconds(min(seconds, PATIENCE * unit)),
              "the unit", min(seconds / unit, PATIENCE), "<= 0.5")


def long_batch(bench: Bench) -> None:
    lengths = random.Random(1)
    jobs = bench.scratch / "strips.txt"
    jobs.write_text("".join(f"4x{lengths.randrange(10**18)} --tiles tetrominoes --mod 10^9+7\n" for _ in range(2000)))
    batch, one = bench.measure(bench.tilecount(f"batch {jobs}"), bench.tilecount(jobs.read_text().splitlines()[0]), seconds=1)
    bench.row("2000 lines of `4xN --tiles tetrominoes --mod 10^9+7`", show(batch), f"one of them: {show(one)}",
              batch.cpu / one.cpu, "")


def run(bench: Bench) -> None:
    run_timed(bench, "strips")
    if not bench.match:
        long_batch(bench)
        catalogued_strips(bench)

"""Lattices, planar graphs and streams of small graphs."""

import random
import shlex
from pathlib import Path

from measure import Bench, Failure, show, show_bytes, show_seconds
from peers import race


def write_planar_graph(path: Path, side: int) -> None:
    """A grid in which each square has a random diagonal, with its vertices shuffled."""
    chance = random.Random(1)
    names = chance.sample(range(side * side), side * side)
    edges = [(v, v + 1) for v in range(side * side) if (v + 1) % side] + [(v, v + side) for v in range(side * (side - 1))]
    edges += [chance.choice([(v, v + side + 1), (v + 1, v + side)]) for v in range(side * (side - 1)) if (v + 1) % side]
    path.write_text("".join(f"{names[a]} {names[b]}\n" for a, b in edges))


def run(bench: Bench) -> None:
    race(bench, "hexagon:30 --hole 20,50 --hole 20,51", "FLINT determinant", bench.peer("flint_hexagon", "30 20 50"), ">= 300")
    write_planar_graph(bench.scratch / "planar", 100)
    ours, grid = bench.measure(bench.tilecount(f"--graph {bench.scratch}/planar"),
                               bench.tilecount("100x100 --method determinant"))
    bench.row("a random triangulation of 10,000 vertices", show(ours), f"`100x100 --method determinant`: {show(grid)}",
              ours.wall / grid.wall, "<= 50")
    piped, alone = bench.measure(["sh", "-c", f"nauty-geng -qc 10 | {shlex.join(bench.tilecount('--graph -'))}"],
                                 ["nauty-geng", "-qc", "10"])
    if piped.text().count("\n") != alone.text().count("\n"):
        raise Failure("some graphs have no count")
    bench.row("`nauty-geng -c 10` into `--graph -`, CPU", f"{show_seconds(piped.cpu)}, {show_bytes(piped.peak_bytes)}",
              f"`nauty-geng` alone: {show_seconds(alone.cpu)}", piped.cpu / alone.cpu, "<= 5")

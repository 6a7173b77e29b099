"""Dominoes by the transfer matrix, beside the textbook sweep."""

import math

from measure import Bench, require_agreement, show, show_bytes
from peers import race


def limb_additions(side: int) -> float:
    """Of the plain half-board sweep: C(m-2, m/2-1) additions for each of m-1 pairs in a column."""
    limbs = sum(math.ceil(0.42 * side * column / 64) for column in range(1, side // 2 + 1))
    return (side - 1) * math.comb(side - 2, side // 2 - 1) * limbs


def run(bench: Bench) -> None:
    line = "22x22 --method transfer"
    ours, theirs = race(bench, line, "textbook", bench.peer("textbook", "22 22"), ">= 300")
    bench.row("the same, memory", show_bytes(ours.peak_bytes), show_bytes(theirs.peak_bytes),
              theirs.peak_bytes / ours.peak_bytes, ">= 10")
    # A virtual machine may take longer to get a gigabyte from its host than to sweep it, but only the first time.
    wide, exact = bench.measure(bench.tilecount("28x28 --method transfer"), bench.tilecount("28x28"), seconds=1, least=3)
    require_agreement("28x28", wide, exact)
    each = [run.wall / limb_additions(side) * 1e9 for run, side in [(wide, 28), (ours, 22)]]
    bench.row("`28x28 --method transfer`, a limb addition", f"{each[0]:.3g} ns", f"22x22: {each[1]:.3g} ns",
              each[0] / each[1], "<= 2")
    holed = "22x22 --hole 5,5 --hole 12,17"
    slow, check = bench.measure(bench.tilecount(f"{holed} --method transfer"),
                                bench.tilecount(f"{holed} --method determinant"), seconds=1)
    require_agreement(holed, slow, check)
    bench.row(f"`{holed} --method transfer`", show(slow), f"no holes: {show(ours)}", slow.wall / ours.wall, "<= 5")

"""Wide sweeps, graphs that are not planar, and exact covers."""

from measure import Bench
from timed import run_timed


# The live states of tetrominoes on 14x14: at the peak, and summed over the steps. Making one takes 1.6 additions.
PEAK_STATES, ALL_STATES, ADDITIONS_FOR_A_STATE = 104_200_000, 12_170_000_000, 1.6


def beside_plain_additions(bench: Bench) -> None:
    line, rounds = "14x14 --tiles tetrominoes --mod 2^31-1", 100
    sweep, loop = bench.measure(bench.tilecount(line), bench.peer("vector_add", f"{PEAK_STATES} {rounds}"))
    ours = 1e9 * sweep.wall / (ALL_STATES * ADDITIONS_FOR_A_STATE)
    limit = 1e9 * loop.wall / (PEAK_STATES * rounds)
    bench.row(f"`{line}`, an addition", f"{ours:.3f} ns", f"a plain loop over as many words: {limit:.3f} ns", ours / limit, "")
    bench.row("the same, bytes for a live state", f"{sweep.peak_bytes / PEAK_STATES:.2f}",
              f"the plain loop: {loop.peak_bytes / PEAK_STATES:.2f}", sweep.peak_bytes / loop.peak_bytes, "<= 1.375")


def run(bench: Bench) -> None:
    run_timed(bench, "sweeps")
    if not bench.match:
        beside_plain_additions(bench)

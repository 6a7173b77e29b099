"""Wide sweeps, graphs that are not planar, and exact covers."""

from measure import Bench
from timed import run_timed


def run(bench: Bench) -> None:
    run_timed(bench, "sweeps")

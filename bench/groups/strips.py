"""Strips under symmetry, joined edges and statistics, and a few pieces on a large board."""

from measure import Bench
from timed import run_timed


def run(bench: Bench) -> None:
    run_timed(bench, "strips")

"""Dominoes and lozenges under a modulus, weights, statistics and symmetry, and their samples."""

from measure import Bench
from timed import run_timed


def run(bench: Bench) -> None:
    run_timed(bench, "dominoes")

"""A board with a hole, beside a general determinant."""

from measure import Bench
from peers import race


def run(bench: Bench) -> None:
    race(bench, "61x61 --hole 31,31", "FLINT determinant", bench.peer("flint_det", "61"), ">= 300")

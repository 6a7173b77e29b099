"""Sequences, tables and batches, beside PARI/GP."""

import random
from pathlib import Path

from measure import Bench, show
from peers import beside_printing, gp, race


def write_batch(path: Path, lines: int) -> None:
    chance = random.Random(1)
    primes: list[int] = []
    while len(primes) < 20000:
        candidate = chance.randrange(2**29, 2**30) | 1
        # These four bases decide every number below 3215031751.
        twos = ((candidate - 1) & (1 - candidate)).bit_length() - 1
        starts = [pow(base, (candidate - 1) >> twos, candidate) for base in (2, 3, 5, 7)]
        if all(x == 1 or any(pow(x, 2**i, candidate) == candidate - 1 for i in range(twos)) for x in starts):
            primes.append(candidate)
    jobs = (f"{chance.randint(1, 35)} {chance.randint(1, 10**18)} {primes[i % len(primes)]}\n" for i in range(lines))
    path.write_text("".join(jobs))


def run(bench: Bench) -> None:
    race(bench, "seq 2nx2n 0..250", "PARI/GP", gp(bench, "squares(250)"), ">= 30")
    race(bench, "table 1..100 1..100 --format csv", "PARI/GP", gp(bench, "table(100)"), ">= 20")
    few, many = bench.scratch / "20000-lines", bench.scratch / "200000-lines"
    write_batch(few, 20000)
    write_batch(many, 200000)
    short, _ = race(bench, f"batch {few} --columns m,n,mod", "PARI/GP", gp(bench, f'batch("{few}")'), ">= 10")
    (long,) = bench.measure(bench.tilecount(f"batch {many} --columns m,n,mod"))
    bench.row("ten times the lines", show(long), f"20000 lines: {show(short)}", long.wall / short.wall, "<= 11")
    beside_printing(bench, "seq 16xn 0..10000", "<= 3")

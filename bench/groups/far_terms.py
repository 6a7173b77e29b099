"""Single terms of very long strips, beside PARI/GP."""

import json
import subprocess

from measure import Bench, show
from peers import gp, race


def run(bench: Bench) -> None:
    for width, power, pieces in [(2, 7, "domino,L3"), (4, 6, "tetrominoes"), (6, 6, "monomino,domino")]:
        question = bench.tilecount(f"recurrence {width}xn --tiles {pieces} --format json")
        told = subprocess.run(question, capture_output=True, check=True)
        rule = json.loads(told.stdout)
        call = f"far_term([{','.join(rule['signature'])}], [{','.join(rule['initial'])}], 10^{power})"
        ours, _ = race(bench, f"{width}x10^{power} --tiles {pieces}", "PARI/GP, given the recurrence", gp(bench, call), ">= 1.5")
        (longer,) = bench.measure(bench.tilecount(f"{width}x10^{power + 1} --tiles {pieces}"))
        bench.row("ten times the length", show(longer), show(ours), longer.wall / ours.wall, "<= 15")
    bench.alone("14x10^18 --tiles monomino,domino --mod 10^9+7")

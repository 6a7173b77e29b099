"""Rectangles by the product formula, beside resultants and beside the cost of printing the count."""

from measure import Bench, show
from peers import beside_printing, gp, race


def run(bench: Bench) -> None:
    for rows, cols, target in [(1000, 1000, ">= 400"), (1008, 1012, ">= 150")]:
        board = f"{rows}x{cols}"
        race(bench, board, "FLINT resultant", bench.peer("flint_resultant", f"{rows} {cols}"), target)
        race(bench, board, "PARI/GP resultant", gp(bench, f"count({rows}, {cols})"), "")
    for rows, cols, prime in [(10**6, 10**6, 998244353), (10**6, 876544, 10**9 + 7)]:
        peer = bench.peer("ntl_resultant", f"{rows} {cols} {prime}")
        race(bench, f"{rows}x{cols} --mod {prime}", "NTL resultant", peer, ">= 2")
    beside_printing(bench, "10000x10000", "<= 15")
    # Both sides are one less than a safe prime, which leaves the formula the least to split.
    beside_printing(bench, "4078x4126", "")
    beside_printing(bench, "4000x4002", "")
    beside_printing(bench, "16x1000000", "<= 5")
    ours, nothing = bench.measure([str(bench.build / "tilecount"), "8x8"], ["/bin/true"])
    bench.row("`8x8`", show(ours), f"`/bin/true`: {show(nothing)}", ours.wall / nothing.wall, "<= 3")

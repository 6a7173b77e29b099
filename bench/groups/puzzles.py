"""Packing puzzles, beside dancing links."""

import shlex

from measure import Bench, Failure, show
from peers import race


def run(bench: Bench) -> None:
    def dancing_links(board: str, mode: str) -> list[str]:
        command = shlex.quote(str(bench.build / "tilecount"))
        return ["sh", "-c", f"{command} export {board} | {shlex.join(bench.peer('dancing_links', mode))}"]

    # No solution is symmetric, so each class has eight.
    box = "3x4x5 --tiles pentominoes:1"
    race(bench, f"{box} --up-to-symmetry", "dancing links", dancing_links(box, "count 8"), ">= 10")
    cube = "5x5x5 --tiles N5"
    ours, theirs = bench.measure(bench.tilecount(f"solve {cube}"), dancing_links(cube, "first"))
    if "none" in ours.text() + theirs.text():
        raise Failure(f"no solution of {cube} was found")
    bench.row(f"`solve {cube}`", show(ours), f"dancing links: {show(theirs)}", theirs.wall / ours.wall, ">= 10")

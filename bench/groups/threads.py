"""What a second thread gains."""

from measure import Bench, require_agreement, show


def run(bench: Bench) -> None:
    # The last two are too short to gain much, and have no target.
    for line, target in [("4000x4002", ">= 1.6"), ("26x26 --method transfer", ">= 1.6"),
                         ("22x22 --tiles monomino,domino", ">= 1.5"), ("21x21 --tiles L3", ">= 1.5"),
                         ("8x1000 --tiles tetrominoes", ">= 1.5"), ("18x18 --tiles L3", ""),
                         ("8x200 --tiles tetrominoes", "")]:
        two, one = bench.measure(bench.tilecount(line, 2), bench.tilecount(line), least=3)
        require_agreement(line, two, one)
        bench.row(f"`{line}`, two threads", show(two), f"one: {show(one)}", one.wall / two.wall, target)

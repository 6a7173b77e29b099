"""What tile families, weights and statistics add to a sweep."""

from measure import Bench, show


def run(bench: Bench) -> None:
    plain = "20x20 --tiles monomino,domino"
    for line, base, target in [("20x20 --tiles bars", plain, "<= 15"), ("20x20 --tiles rectangles", plain, "<= 30"),
                               *((f"14x14 --tiles domino,L3 {more}", "14x14 --tiles domino,L3", "<= 3")
                                 for more in ("--total L3", "--min pieces", "--at-max L3", "--weight L3:2")),
                               ("100x100 --lattice hexagonal", "100x100 --method determinant", "")]:
        ours, theirs = bench.measure(bench.tilecount(line), bench.tilecount(base), seconds=1)
        bench.row(f"`{line}`", show(ours), f"`{base}`: {show(theirs)}", ours.wall / theirs.wall, target)

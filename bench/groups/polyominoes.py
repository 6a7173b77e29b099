"""Wide sweeps that have no peer. They are here for comparisons with another revision."""

from measure import Bench


def run(bench: Bench) -> None:
    for line in ["12x12 --tiles tetrominoes", "10x10 --tiles pentominoes", "21x21 --tiles L3", "15x15 --tiles trominoes",
                 "20x20 --tiles domino,L3", "18x18 --tiles L3 --hole 3,4 --hole 9,9 --hole 14,6",
                 "18x18 --tiles monomino,domino --wrap cylinder", "14x14 --tiles monomino,domino --by monomino",
                 "14x14 --wrap torus --tiles 1x1,2x2:6"]:
        bench.alone(line)

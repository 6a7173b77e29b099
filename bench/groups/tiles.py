"""Other tiles, beside plain sweeps over an array and a hash table."""

from measure import Bench
from peers import race


def run(bench: Bench) -> None:
    race(bench, "20x20 --tiles monomino,domino", "array sweep", bench.peer("array_sweep", "20 20"), ">= 50")
    for rows, cols, pieces, times in [(18, 18, "L3", 10), (8, 200, "tetrominoes", 20), (6, 10, "pentominoes:1", 5)]:
        peer = bench.peer("hash_sweep", f"{rows} {cols} {pieces}")
        race(bench, f"{rows}x{cols} --tiles {pieces}", "hash sweep", peer, f">= {times}")

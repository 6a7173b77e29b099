"""How near the planner's own choice comes to the best engine, on seeded random problems."""

import json
import os
import random
import shlex
import signal
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

from measure import Bench, Failure, show_seconds

PROBLEMS = int(os.environ.get("TILECOUNT_BENCH_PROBLEMS", 200))
SEED = int(os.environ.get("TILECOUNT_BENCH_SEED", 1))
SHORTEST, LONGEST = 0.01, 2.0
ENGINES = ["formula-ring", "formula-product", "formula-surface", "formula-directions", "determinant", "determinant-planar",
           "dense", "transfer-arrays", "transfer-indexed", "transfer-hashed", "puzzle"]

# A problem at each size, from 2 up.
Family = Callable[[int], str]

TILES = ["domino,L3", "1x1,domino", "trominoes", "tetrominoes", "1x1,2x2", "L3,1x1:0..3", "1x3", "1x4", "squares", "bars",
         "T4,1x1", "pentominoes", "domino,2x2", "L4,domino:0..4", "rectangles", "1x1,1x2,1x3", "2x3,1x1", "Y5,1x1:0..5"]
STATISTICS = ["--by pieces", "--total r*area", "--at-max pieces", "--min r+c", "--by horizontal", "--total pieces"]
RULES = ["--weight 1+(r+c)%3", "--weight r+c", "--hole 1,2 --hole 2,2", "--where r+c>3", "--tatami", "--fault-free",
         "--up-to-symmetry", "--symmetric half-turn", "--wrap cylinder", "--wrap torus", "--wrap klein", "--wrap mobius"]
MODULI = ["", "", "", "--mod 10^9+7", "--mod 2^64", "--mod 1000"]


def options(rng: random.Random) -> str:
    return " ".join(rng.choice(kind) for kind, chance in [(STATISTICS, 0.3), (RULES, 0.6), (MODULI, 1)] if rng.random() < chance)


def square(rng: random.Random) -> Family:
    rest, longer = f"--tiles {rng.choice(TILES)} {options(rng)}", rng.choice([1, 1, 2, 4])
    return lambda n: f"{n}x{n * longer} {rest}"


def strip(rng: random.Random) -> Family:
    rest, width = f"--tiles {rng.choice(TILES + ['domino'] * 4)} {options(rng)}", rng.randint(2, 6)
    return lambda n: f"{width}x{6 * n * n} {rest}"


def dominoes(rng: random.Random) -> Family:
    rest, board = options(rng), rng.choice(["{0}x{0}", "{0}x{1}", "aztec:{0}", "hexagon:{0}"])
    return lambda n: f"{board.format(2 * n, 5 * n)} {rest}"


def box(rng: random.Random) -> Family:
    rows, cols = rng.choice([(2, 2), (2, 3), (3, 3), (3, 4), (4, 4)])
    rest = f"--tiles {rng.choice(['domino', 'domino', 'L3', '1x1,domino', '1x3,1x1', 'cubes', 'T4'])} {options(rng)}"
    return lambda n: f"{rows}x{cols}x{2 * n} {rest}"


def lattice(rng: random.Random) -> Family:
    kind, tiles = rng.choice([("triangular", "monomino,domino"), ("triangular", "polyforms(3)"), ("hexagonal", "domino"),
                              ("triangular", "tetriamonds,monomino"), ("hexagonal", "triangle(2),bar(3)")])
    rest, board = f"--lattice {kind} --tiles {tiles} {options(rng)}", rng.choice(["triangle:{}", "hexagon:{}", "4x{}0"])
    return lambda n: f"{board.format(n)} {rest}"


def graph(rng: random.Random) -> Family:
    seed, degree = rng.random(), rng.choice([3, 3, 4, 6, 100])
    rest = f"{rng.choice(['', '', '--tiles monomino,domino', '--tiles monomino,domino --by domino'])} {rng.choice(MODULI)}"

    def line(n: int) -> str:
        own, edges = random.Random(seed), set()
        for _ in range(min(degree, n)):
            order = own.sample(range(2 * n), 2 * n)
            edges |= {(min(pair), max(pair)) for pair in zip(order[::2], order[1::2])}
        text = "\n".join(f"{u} {v}" for u, v in sorted(edges))
        return f"--graph {shlex.quote('text:' + text)} --graph-format edges {rest}"
    return line


def puzzle(rng: random.Random) -> Family:
    pieces = rng.sample("F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5".split(), 12)
    board, rest = rng.choice(["5x{}", "5x{}", "2x5x{}"]), rng.choice(["", "", "--up-to-symmetry"])

    def line(n: int) -> str:
        count = min(12, 2 * n if board.startswith("2") else n)
        return f"{board.format(n)} --tiles {','.join(p + ':1' for p in pieces[:count])} {rest}"
    return line


KINDS = [square] * 6 + [strip] * 3 + [dominoes] * 3 + [box, box, lattice, lattice, graph, graph, puzzle]


@dataclass
class Timing:
    seconds: float
    output: bytes


def timed(bench: Bench, line: str, most: float) -> Timing | None:
    """None if it is refused, or takes over `most` seconds of CPU time."""
    def limit() -> None:
        signal.setitimer(signal.ITIMER_PROF, most)

    with subprocess.Popen(bench.tilecount(f"{line} --memory 3G"), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          preexec_fn=limit) as child:
        output = child.stdout.read() if child.stdout else b""
        _, status, usage = os.wait4(child.pid, 0)
    return Timing(usage.ru_utime + usage.ru_stime, output) if status == 0 else None


def draw_problem(bench: Bench, rng: random.Random) -> tuple[str, Timing] | None:
    """Grows a random family until it takes a random time in the range."""
    family, wanted = rng.choice(KINDS)(rng), SHORTEST * 20 ** rng.random()
    size, refusals = 3, 0
    while size < 400 and refusals < 2:
        timing = timed(bench, family(size), LONGEST)
        if timing and timing.seconds >= wanted:
            return family(size), timing
        refusals += not timing
        size += 1 + size // 12
    return None


def run(bench: Bench) -> None:
    rng = random.Random(SEED)
    ratios: list[float] = []
    while len(ratios) < PROBLEMS:
        drawn = draw_problem(bench, rng)
        if not drawn:
            continue
        (line, auto), best, winner = drawn, drawn[1].seconds, "auto"
        for engine in ENGINES:
            forced = timed(bench, f"{line} --method {engine}", best)
            if forced and forced.output != auto.output:
                raise Failure(f"{engine} and auto differ on {line}")
            if forced and forced.seconds < best:
                best, winner = forced.seconds, engine
        ratios.append(auto.seconds / best)
        if ratios[-1] > 2:
            chosen = json.loads(bench.explain(f"{line} --memory 3G") or "{}").get("engine")
            edges, _, rest = line.rpartition("--graph-format edges")
            job = " ".join((f"a graph of {len(edges.splitlines())} edges {rest}" if edges else line).split())
            bench.row(f"`{job}`", f"{chosen}: {show_seconds(auto.seconds)}", f"{winner}: {show_seconds(best)}", ratios[-1], "")
    ratios.sort()
    job = f"{PROBLEMS} random problems, `auto` over the best forced engine"
    bench.row(job, "95th percentile", "", ratios[len(ratios) * 95 // 100 - 1], "<= 2")
    bench.row(job, "worst", "", ratios[-1], "<= 5")

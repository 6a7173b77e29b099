"""The commands that show tilings."""

import collections
import itertools
import json
import math
from fractions import Fraction

from answers import square_problem
from oracles import square
from oracles.effort import Skip, effort, spend
from problems import TILE_SETS, random_options


def tilings(tester, rng):
    """list, solve, sample and probabilities, against the oracle's placements."""
    size, tiles = [rng.randint(1, 4), rng.randint(2, 4)], rng.choice([s for s in TILE_SETS if "=" not in s] + ["domino"] * 8)
    args = ["x".join(map(str, size)), "--tiles", tiles] + random_options(rng, size, tiles, rng.randint(0, 3), [
        "hole", "where", "weight", "tatami", "maximal", "fault", "symmetric", "orient"])
    with effort():
        problem = square_problem(args)
        count = sum(problem.tally().values())
        if count > 3000 or min(problem.weight.values(), default=1) < 0:
            raise Skip("large")
        bits = {sum(1 << problem.rank[c] for c in p.cells): w for p, w in problem.weight.items()}
        every = itertools.chain.from_iterable

        def completions(at, taken, chosen):
            spend(len(bits))
            if at == len(problem.rank):
                yield chosen
            elif taken >> at & 1:
                yield from completions(at + 1, taken, chosen)
            else:
                yield from every(completions(at + 1, taken | b, chosen + [b])
                                 for b in bits if b & -b == 1 << at and not b & taken)
                yield from completions(at + 1, taken, chosen) if problem.options.maximal else ()
        candidates = {frozenset(c): math.prod(bits[b] for b in c) for c in completions(0, 0, [])}

    def drawn(out):
        for line in map(json.loads, out.splitlines()):
            if line.get("pieces") is not None:
                pieces, cropped = collections.Counter(), [line["rows"], line["cols"]] != size and problem.rank
                top, left, _ = square.corner(problem.rank) if cropped else (0, 0, 0)
                for r, row in enumerate(line["pieces"]):
                    for c, number in enumerate(row):
                        if number is not None:
                            pieces[number] += 1 << problem.rank.get((r + top, c + left, 0), 99)
                yield frozenset(pieces.values())
    out = tester.run(["list", *args, "--format", "json"])
    listed = list(drawn(out)) if out else None
    if out:
        tester.same(["list", *args], (count, len(listed)), (sum(candidates.get(x, 10**9) for x in listed), len(set(listed))))
        if len(listed) > 2:
            start = rng.randint(1, len(listed) - 1)
            out = tester.run(["list", *args, "--format", "json", "--start", start, "--limit", 1])
            if out:
                tester.same(["list", *args, "--start", start], [listed[start - 1]], list(drawn(out)))
    out = tester.run(["solve", *args, "--format", "json"])
    if out is not None:
        got = list(drawn(out)) if out.startswith("{") else []
        tester.same(["solve", *args], (bool(count), True), (bool(got), all(x in (listed or candidates) for x in got)))
    draws = max(2000, 15 * count)
    sample = ["sample", *args, "--format", "json", "--limit", draws, "--seed", rng.randrange(10**9)]
    out = 0 < count <= 400 and tester.run(sample)
    if out:
        seen = collections.Counter(drawn(out))
        tester.same(["sample", *args], count, sum(candidates.get(x, 10**9) for x in seen), "weight of the tilings seen")
        chi = sum((k - draws * candidates.get(x, 1) / count) ** 2 / (draws * candidates.get(x, 1) / count)
                  for x, k in seen.items())
        free = max(1, len(seen) - 1)
        z = ((chi / free) ** (1 / 3) - 1 + 2 / (9 * free)) / math.sqrt(2 / (9 * free))
        tester.same(["sample", *args], True, z < 4.5, f"z = {z:.1f}")
    has_rule = any(a.startswith(("--tatami", "--maximal", "--fault-free", "--symmetric")) for a in args)
    out = count and tiles == "domino" and not has_rule and tester.run(["probabilities", *args])
    for r, c, way, fraction, _ in map(str.split, out.splitlines()) if out else ():
        cell = (int(r) - 1, int(c) - 1, 0)
        other = (cell[0] + (way == "vertical"), cell[1] + (way == "horizontal"), 0)
        piece = (1 << problem.rank[cell]) + (1 << problem.rank[other])
        tester.same(["probabilities", *args], Fraction(sum(w for x, w in candidates.items() if piece in x), count),
                    Fraction(fraction))

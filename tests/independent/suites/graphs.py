"""Graphs and exact covers."""

import collections
import itertools
import json
import math
from fractions import Fraction

from answers import SUMMARIES, printed, reduced
from oracles.effort import Skip, effort
from oracles.plain import covers
from problems import MODULI, graph_file, planar_edges, random_edge_weights


def graphs(tester, rng):
    """Graphs in each format, with layers, weights, statistics and probabilities."""
    layers = rng.choice([None, None, 0, 1, 2, 3, 4])
    n = rng.randint(1, 16 if layers is None else 6)
    pairs = planar_edges(rng, n) if rng.random() < 0.6 else [e for e in itertools.combinations(range(n), 2) if rng.random() < 0.5]
    edges = random_edge_weights(rng, pairs)
    if min([w for *_, w in edges], default=0) > 0 and rng.random() < 0.2:
        edges += rng.sample(edges, min(2, len(edges)))
    if edges and len(edges) == len(pairs) and rng.random() < 0.15:
        # An edge that is given once in each direction, as all the others are, is one edge.
        args = graph_file(tester, rng, n, edges + [(b, a, w) for a, b, w in edges], ("dimacs", "edges"))
    else:
        args = graph_file(tester, rng, n, edges)
    whole, total = list(edges), n
    if layers is not None:
        ring = layers >= 2 and rng.random() < 0.4
        args += ["--layers", layers] + ["--wrap", "cylinder"] * ring
        whole = [(a + n * i, b + n * i, w) for i in range(layers) for a, b, w in edges]
        whole += [(v + n * i, v + n * ((i + 1) % layers), 1) for i in range(layers - 1 + ring) for v in range(n)]
        total = n * layers
        if layers >= 2 and rng.random() < 0.3:
            args += ["--where", f"l<{layers}"]
            total -= n
            whole = [(a, b, w) for a, b, w in whole if max(a, b) < total]
    monomer = rng.choice([0, 0, 1, 2, -1])
    if monomer:
        args += ["--tiles", "monomino,domino", "--weight", f"monomino:0+({monomer})"]
    question = rng.choice([None, None, "--by", *SUMMARIES])
    statistic = rng.choice(["pieces", "domino", "area^2"])
    args += [question, statistic] * bool(question)
    one, two = {"pieces": (1, 1), "domino": (0, 1), "area^2": (1, 4)}[statistic]
    options = [((a, b), w, (two,)) for a, b, w in whole] + [((v,), monomer, (one,)) for v in range(total)]
    with effort():
        tally = covers(total, options, 1)
    tester.by_every_method(rng, args, printed(tally, question))
    if total <= 10 and not monomer and not question and len(set(pairs)) == len(edges):
        packings = {0: 1}
        for (a, b), w, _ in options[:len(whole)]:
            for used, value in list(packings.items()):
                if not used & (1 << a | 1 << b):
                    packings[used | 1 << a | 1 << b] = packings.get(used | 1 << a | 1 << b, 0) + value * w
        tester.by_every_method(rng, args + ["--maximal"], "%d\n" % sum(
            value for used, value in packings.items() if all(used & (1 << a | 1 << b) for a, b, w in whole if w)))
    count = sum(tally.values())
    if not monomer and not question and layers is None and count and "edges" in args:
        out = tester.run(["probabilities", *args, "--format", "csv"])
        got = {frozenset(row[:2]): Fraction(int(row[2]), int(row[3]))
               for row in (line.split(",") for line in (out or "\n").splitlines()[1:])}
        for a, b in pairs if out else []:
            rest = sum(covers(n, [o for o in options if o[0] != (a, b)], 1).values())
            tester.same(["probabilities", *args], 1 - Fraction(rest, count), got.get(frozenset([f"v{a + 1}", f"v{b + 1}"]), 0))


def exact_covers(tester, rng):
    """Exact covers with secondary items: counts, solutions and exports."""
    primary, secondary = rng.randint(1, 14), rng.choice([0, 0, 2, 5])
    options = []
    for _ in range(rng.randint(0, 4 * primary)):
        items = {rng.randrange(primary), *rng.sample(range(primary + secondary), min(primary, rng.randint(0, 3)))}
        options.append(rng.sample(sorted(items), len(items)))
    text = " ".join(f"i{i}" for i in range(primary)) + " |" * bool(secondary)
    text += "".join(f" i{primary + i}" for i in range(secondary)) + "\n"
    text += "".join(" ".join(f"i{i}" for i in option) + "\n" for option in options)
    args = ["--exact-cover", tester.file("cover.dlx", text)]
    question = rng.choice([None, None, "--by", *SUMMARIES])
    with effort():
        tally = covers(primary, [(o, 1, (1,)) for o in options], 1)
    tester.by_every_method(rng, args + [question, "pieces"] * bool(question), printed(tally, question))
    for command in ("solve", "sample") if tally else ():
        out = tester.run([command, *args, "--format", "json"])
        if out:
            pieces = [sorted(int(name[1:]) for name in piece) for piece in json.loads(out)["pieces"]]
            used = sum(pieces, [])
            tester.same([command, *args], True, len(set(used)) == len(used) and set(range(primary)) <= set(used)
                        and all(p in map(sorted, options) for p in pieces))
    exported = tester.run(["export", *args])
    if exported:
        tester.expect(["--exact-cover", tester.file("again.dlx", exported)], printed(tally, None))


def planar(tester, rng):
    """Weighted planar graphs of middling size, by the Pfaffian and by the sweep."""
    n = 2 * rng.randint(10, 70)
    edges = random_edge_weights(rng, planar_edges(rng, n))
    with effort():
        expected = printed(covers(n, [((a, b), w, ()) for a, b, w in edges]), None)
    order = rng.sample(range(n), n)
    edges = [(order[a], order[b], w) for a, b, w in rng.sample(edges, len(edges))]
    args = graph_file(tester, rng, n, edges, ("dimacs", "edges"))
    m = rng.choice(MODULI + [2**28 - 57, 2**28 - 89])
    for way in ([], ["--method", "determinant"], ["--method", "transfer"]):
        tester.expect(args + way, expected)
        tester.expect(args + way + ["--mod", m], reduced(expected, m))


def marginals(tester, rng):
    """Samples of a graph too large to list, against the exact probability of each edge."""
    if rng.random() < 0.5:
        n = 2 * rng.randint(30, 90)
        edges = [(a, b, rng.randint(1, rng.choice([1, 4]))) for a, b in planar_edges(rng, n)]
    else:
        side = rng.randint(4, 8)
        slit = f"r!={side}||abs(c-{2 * side})>{rng.choice([1, 2])}||c=={2 * side + 1}"
        board = rng.choice([[f"hexagon:{side}"],
                            [f"hexagon:{side}", "--where", slit],
                            [f"aztec:{side}"],
                            [f"{2 * side}x{2 * side}", "--where", f"abs(2r-{2 * side + 1})>2||abs(2c-{2 * side + 1})>4"]])
        cells, *pairs = map(str.split, tester.run(["export", *board]).splitlines())
        n, edges = len(cells), [(cells.index(a), cells.index(b), 1) for a, b in pairs]
    args, draws = graph_file(tester, rng, n, edges, ("edges",)), 400
    exact = tester.run(["probabilities", *args, "--format", "json"])
    out = exact and tester.run(["sample", *args, "--format", "json", "--limit", draws, "--seed", rng.randrange(10**9)], 3)
    if not out:
        raise Skip("refused")
    samples = [json.loads(line)["pieces"] for line in out.splitlines()]
    tester.same(["sample", *args], {(n // 2, n)}, {(len(s), len(set(sum(s, [])))) for s in samples})
    seen = collections.Counter(frozenset(piece) for s in samples for piece in s)
    for row in map(json.loads, exact.splitlines()):
        p, k = row["probability"], seen.pop(frozenset([row["from"], row["to"]]), 0)
        tester.same(["sample", *args], True, abs(k - draws * p) <= 5 * math.sqrt(draws * p * (1 - p)) + 3 * (0 < p < 1),
                    f"{row}: {k}")
    tester.same(["sample", *args], {}, dict(seen))

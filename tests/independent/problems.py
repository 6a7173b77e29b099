"""Random tiles, options and graphs."""

import collections
import math
import re

from answers import SUMMARIES
from oracles import square
from oracles.expressions import split

MODULI = [1, 2, 3, 4, 6, 251, 256, 251**2, 65537, 10**9 + 7, 2**31 - 1, 2**32, 2**32 + 15, 2**50 - 27,
          2**61 - 1, 2**62 - 57, 2**63 - 25, 2**64 - 59, 2**64, 10**30 + 57, 6**60]
TILE_SETS = ["domino", "1x1,domino", "1x1,domino", "1x1,L3", "1x1,2x2", "trominoes", "domino,L3", "domino,1x3",
             "1x1,domino,2x2", "squares", "bars", "rectangles", "bars:fixed", "1x1,T4", "1x1,S4:rotate",
             "domino,2x2", "1x1,L3:fixed,domino:fixed", "a=domino,b=domino", "a=1x1,domino", "a=domino,b=1x1,c=1x1",
             "1x1:1,domino", "1x1:0..2,domino", "1x1:2..3,L3,domino", "domino,L3:0..1", "domino,2x2:1", "1x3", "L3",
             "1x1,domino:2", "squares:0..2,domino", "rectangles:0..1", "bars:0..2", "1x1,9x9,domino", "2x3,1x1",
             "a=L3:1,b=L3:1,1x1", "1x1,L4:rotate:1,domino", "1x1:0..40,domino", "tetrominoes,1x1:0..3", "bars,2x2",
             "1x1,domino:0", "a=domino:fixed,b=2x1:fixed,1x1", "1x1,I3:1,L3:1,T4:1,O4:0..1,L4:0..1", "a=bars",
             "1x1,polyforms(3)", "1x1,polyforms(4):0..1", "1x1,1x2,1x3,1x4", "1x1,1x1100:fixed,domino"]
BOX_SETS = ["domino", "1x1,domino", "1x1,L3", "cubes", "bars", "rectangles", "1x2x2,1x1", "1x1,1x3", "domino,1x1:0..2",
            "1x1,1x1x2:fixed,domino:fixed", "a=domino,1x1", "domino,2x2x2", "1x1,polyforms(3)"]


def random_expression(rng, names, depth=2):
    """Small, and defined everywhere."""
    if depth == 0 or rng.random() < 0.15:
        return rng.choice([*names, *names, str(rng.randint(0, 4))])
    a, b = (random_expression(rng, names, depth - 1) for _ in "ab")
    k = rng.randint(2, 4)
    return rng.choice([f"({a}+{b})", f"({a}-{b})", f"({a}*{b})", f"({a}%{k})", f"(({a}+{b})%{k})", f"floor({a}/{k})",
                       f"ceil({a}/{k})", f"abs({a}-{b})", f"min({a},{b})", f"max({a},{b})", f"((-1)^abs({a}))",
                       f"({a}{rng.choice(['==', '!=', '<', '<=', '>', '>='])}{b})", f"if({a}%2,{b},{k})",
                       f"binomial({a},2)", f"({a}&&{b})", f"(!{a}||{b})", f"({a}^2%{k + 1})"])


def tile_handles(tiles):
    items = [item.split("=")[0].split(":")[0] for item in split(tiles, ",")]
    return [i for i in items if not i.endswith("s")] or ["1x1"]


def random_weight(rng, tiles, names, signed):
    value = rng.choice([
        str(rng.randint(0, 3)), "2", "area", "h", "1+(r+c)%2", "1+c%3", "r", "w^2+1",
        "2^31", "2^26", "2^28-1", "3^15+r", "2^64-1", "10^40+r",
        "(r+c)%3", "l*w-1", "r*area-1", "1+abs(" + random_expression(rng, names) + ")",
        "abs(" + random_expression(rng, names) + ")",
        *["0-1", "(-1)^r", "(-1)^(h+c)", "0-2^63", "0-2^27", "r-c", "3-area", random_expression(rng, names)] * signed])
    return (rng.choice(tile_handles(tiles)) + ":") * (rng.random() < 0.5) + value


def random_statistic(rng, tiles, names):
    return rng.choice([*tile_handles(tiles) * 2, "pieces", "pieces", "crossings", "crossings", "area^2", "h-w", "r*c",
                       *["horizontal", "vertical"] * ("domino" in tiles), "(r+c)%2", "c==1", "r*w", "l*h", "(-1)^c*h",
                       random_expression(rng, names)])


def random_options(rng, size, tiles, k, pool=None):
    """k options for a board of this size."""
    place = ["r", "c", "l"][:len(size)]
    names = [*place, "area", "h", "w", *["l", "d"] * (len(size) == 3 or rng.random() < 0.3)]
    kinds = rng.sample(pool or ["hole", "where", "wrap", "weight", "weight", "tatami", "maximal", "fault", "classes",
                                "symmetric", "by", "joint", "summary", "summary", "orient"], k)
    args = []
    for kind in kinds:
        asked = {"--by", *SUMMARIES} & set(args)
        if kind == "hole" and min(size):
            spot = [rng.randint(1, s) for s in size]
            for hole in {tuple(spot), tuple(s + 1 - p for s, p in zip(size, spot)) if rng.random() < 0.6 else tuple(spot)}:
                args += ["--hole", ",".join(map(str, hole))]
        elif kind == "where":
            args += ["--where", rng.choice(["r+c>2", "r<=c+1", "r>1", "c>1", "r%2||c%2", "r!=c", "(r+2c)%5", "c!=2",
                                            f"abs(2r-{size[0] + 1})+abs(2c-{size[1] + 1})<{size[0] + size[1] - 2}",
                                            random_expression(rng, place)])]
        elif kind == "wrap":
            args += ["--wrap", rng.choice(["cylinder", "torus", "mobius", "klein"])]
        elif kind == "weight":
            args += ["--weight", random_weight(rng, tiles, names, not {"classes", "symmetric"} & set(kinds))]
        elif kind in ("tatami", "maximal"):
            args += ["--" + kind]
        elif kind == "fault":
            args += ["--fault-free" + rng.choice(["", "=vertical", "=horizontal"])]
        elif kind == "classes":
            args += ["--up-to-symmetry" + rng.choice(["", "=rotations"])]
        elif kind == "symmetric":
            args += ["--symmetric", rng.choice(list(square.NAMED_MOTIONS))]
        elif kind in ("by", "joint") and not asked:
            for statistic in dict.fromkeys(random_statistic(rng, tiles, names)
                                           for _ in range(1 if kind == "by" else rng.randint(2, 4))):
                args += ["--by", statistic]
        elif kind == "summary" and not asked:
            args += [rng.choice(SUMMARIES), random_statistic(rng, tiles, names)]
        elif kind == "orient":
            args += ["--orient", rng.choice(["fixed", "rotate"])]
    return args


def transposed(args):
    """The options of the problem reflected in its main diagonal. Only for tiles that turn and flip."""
    swap = {"r": "c", "c": "r", "h": "w", "w": "h", "horizontal": "vertical", "vertical": "horizontal"}
    result = []
    for before, word in zip([None, *args], args):
        if before == "--hole":
            r, c, *rest = word.split(",")
            word = ",".join([c, r, *rest])
        elif before == "--symmetric":
            word = {"left-right": "top-bottom", "top-bottom": "left-right"}.get(word, word)
        elif before != "--tiles":
            word = re.sub(r"(?<![a-zA-Z])(horizontal|vertical|[rchw])(?![a-z:])", lambda m: swap[m[1]], word)
        result.append(word)
    return result


def planar_edges(rng, n):
    """Part of a random triangulation or of a grid with diagonals."""
    if n >= 3 and rng.random() < 0.4:
        edges, faces = {(0, 1), (0, 2), (1, 2)}, [(0, 1, 2), (0, 1, 2)]
        for v in range(3, n):
            a, b, c = faces.pop(rng.randrange(max(0, len(faces) - 5), len(faces)))
            edges |= {(a, v), (b, v), (c, v)}
            faces += [(a, b, v), (b, c, v), (a, c, v)]
    else:
        w, slanted = rng.randint(2, max(2, min(9, math.isqrt(n)))), rng.choice([0, 0.3, 1])
        edges = {(v, v + 1) for v in range(n - 1) if (v + 1) % w} | {(v, v + w) for v in range(n - w)}
        edges |= {rng.choice([(v, v + w + 1), (v + 1, v + w)]) for v in range(n - w - 1)
                  if (v + 1) % w and rng.random() < slanted}
    density = rng.choice([1, 0.9, 0.75])
    return [e for e in sorted(edges) if rng.random() < density]


def random_edge_weights(rng, edges):
    pool = rng.choice([[1], [1], [1, 2, 3], [0, 1, 1, 2], [1, -1], [-2, -1, 1, 3], [2**28 - 57, 1, 2**28 - 89, 251],
                       [2**59, 10**18 - 1, 1 - 10**18, 2**32, 1]])
    return [(a, b, rng.choice(pool)) for a, b in edges]


def graph_file(tester, rng, n, edges, forms=("dimacs", "matrix", "edges", "graph6", "adjacency")):
    form = rng.choice(forms)
    table = collections.Counter()
    for a, b, w in edges:
        table[a, b] += w
        table[b, a] += w
    if form in ("graph6", "adjacency") and (set(table.values()) - {1} or n > 62):
        form = "dimacs"
    if form == "dimacs":
        text = f"p edge {n} {len(edges)}\n" + "".join(f"e {a + 1} {b + 1} {w}\n" for a, b, w in edges)
    elif form == "matrix":
        text = "".join(" ".join(str(table[a, b]) for b in range(n)) + "\n" for a in range(n))
    elif form == "edges":
        text = "".join(f"v{a + 1} v{b + 1} {w}\n" for a, b, w in edges) + "".join(f"v{a + 1}\n" for a in range(n))
    elif form == "adjacency":
        text = "".join(f"{a + 1}: " + " ".join(str(b + 1) for b in range(n) if table[a, b]) + "\n" for a in range(n))
    else:
        bits = "".join(str(table[a, b]) for b in range(n) for a in range(b)) + "00000"
        text = chr(63 + n) + "".join(chr(63 + int(bits[i:i + 6], 2)) for i in range(0, len(bits) - 5, 6)) + "\n"
    return ["--graph", tester.file("graph.txt", text), "--graph-format", form]

"""Boards past the reach of the oracles, where answers must agree with each other."""

import json
import re

from answers import SUMMARIES, printed, reduced, square_problem
from oracles.effort import Skip
from problems import MODULI, TILE_SETS, graph_file, random_options, transposed


def relations(tester, rng):
    """Boards too large for the oracles: transposed, under a modulus, short of memory, exported, and summed over --by."""
    tiles = rng.choice([s for s in TILE_SETS if not re.search("fixed|rotate|:0..1$|bars:0|T4:1|c=", s)])
    rows, columns = rng.randint(5, 11), rng.randint(7, 24)
    args = ["--tiles", tiles] + random_options(rng, [rows, columns], tiles, rng.randint(1, 3), [
        "hole", "where", "weight", "weight", "weight", "tatami", "maximal", "fault", "classes", "symmetric", "by", "summary"])
    board = f"{rows}x{columns}"
    exact = tester.run([board, *args, "--time-limit", "0.25"])
    if exact is None:
        raise Skip("refused")
    limit = ["--time-limit", "2"]
    tester.expect([f"{columns}x{rows}", *transposed(args), *limit], exact, "transposed")
    tester.expect([board, *args, *limit, "--method", "transfer", "--alternate-sweep"], exact)
    tester.expect([board, *args, *limit, "--threads", "2"], exact)
    plan = tester.run([board, *args, "--method", "transfer", "--explain", "--format", "json"])
    need = plan and json.loads(plan.splitlines()[0]).get("bytes")
    for share in (0.9, 0.6, 0.35) if need else ():
        tester.expect([board, *args, *limit, "--method", "transfer", "--memory", int(need * share),
                       "--threads", rng.choice([1, 1, 2])], exact)
    if not {"--min", "--max"} & set(args):
        for m in rng.sample(MODULI, 2):
            tester.expect([board, *args, *limit, "--mod", m], reduced(exact, m))
    named = {word for word in args if word.startswith("--")}
    if "--by" in named:
        at = args.index("--by")
        tally = {(int(k),): int(v) for k, v in map(str.split, exact.splitlines())}
        if not any(a.startswith("--up") for a in args):
            tester.expect([board, *args[:at], *args[at + 2:], *limit], printed(tally, None), "--by summed")
        for question in SUMMARIES[:1 if "-" in "".join(w for b, w in zip(args, args[1:]) if b == "--weight") else 5]:
            tester.expect([board, *args[:at], question, *args[at + 1:], *limit], printed(tally, question), "from --by")
    elif named <= {"--tiles", "--hole", "--where"}:
        exported = tester.run(["export", board, *args])
        if exported:
            tester.expect(["--exact-cover", tester.file("cover.dlx", exported), *limit], exact, f"export of {board} {args}")
    elif tiles == "domino" and named <= {"--tiles", "--hole", "--where", "--weight"}:
        problem = square_problem([board, *args])
        rank = problem.rank
        edges = [(*(rank[cell] for cell in piece.cells), w) for piece, w in problem.weight.items()]
        tester.expect(graph_file(tester, rng, len(rank), edges, ("dimacs",)) + limit, exact, f"graph of {board} {args}")


def large_weights(tester, rng):
    """Weights up to the largest that the arrays take, against the polynomial that --by gives."""
    tiles, tile = rng.choice([("1x1,domino", "1x1"), ("1x1,domino", "domino"), ("1x1,L3", "L3"), ("1x1,L3", "1x1"),
                              ("1x1,2x2", "2x2"),
                              ("domino,L3", "domino"), ("1x1,domino,2x2", "domino"), ("domino,1x3", "1x3")])
    rows = rng.randint(2, 6 if "1x3" in tiles else 11)
    columns = rng.randint(rows, max(rows, 260 // rows))
    args = [f"{rows}x{columns}", "--tiles", tiles]
    row = tester.run([*args, "--by", tile])
    if not row:
        raise Skip("refused")
    bits = rng.choice([1, 2, 8, 16, 22, 25, 26, 27, 28, 29, 30])
    weight = rng.choice([1, -1]) * rng.choice([2**bits - 1, 2**bits, rng.randrange(1, 2**bits)])
    score, question = rng.choice([1, -1, 1000, -10**6]), rng.choice([None, None, "--total", "--at-min", "--at-max", "--by"])
    tally = {(int(k),): int(v) * weight**int(k) for k, v in map(str.split, row.splitlines())}
    args += ["--weight", f"{tile}:0+({weight})", "--method", "transfer", "--time-limit", "4"]
    if question in ("--total", "--at-min", "--at-max"):
        area = {"1x1": 1, "domino": 2, "L3": 3, "1x3": 3, "2x2": 4}[tile]
        tally, tile = {(k * score,): v for (k,), v in tally.items()}, f"({score})*(area=={area})"
    args += [question, tile] * bool(question)
    expected, m = printed(tally, question), rng.choice(MODULI)
    tester.expect(args + ["--threads", rng.choice([1, 2])], expected)
    tester.expect(args + ["--mod", m], reduced(expected, m))
    memory = json.loads(tester.run(args + ["--explain", "--format", "json"]) or "{}").get("bytes")
    for share in (0.8, 0.5, 0.25) if memory else ():
        tester.expect(args + ["--memory", int(memory * share)], expected)

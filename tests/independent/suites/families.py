"""Sequences, tables, recurrences and long strips."""

import contextlib
import json
import re
import shutil
import subprocess
from fractions import Fraction

from answers import SUMMARIES, reduced, square_answer, square_problem
from oracles import square
from oracles.effort import Skip, USUAL_STEPS, effort
from oracles.expressions import expression
from oracles.plain import shortest_recurrence, strip_count
from problems import MODULI, TILE_SETS, random_options, tile_handles, transposed

STRIP_WEIGHTS = ["2", "0-1", "area", "1+c%2", "1+(r+c)%3", "(-1)^c", "(c*c+r)%4", "c%2", "h+c%5", "if(c%3==1,2,w)", "r",
                 "(-1)^(c*r)", "1+(c%4>1)", "1+(c==7)", "1+(c>9)", "1+floor(c/2)%2", "min(c,3)", "1+2^c%3", "c", "1+n%2"]
STRIP_WHERES = ["r>1||c%2", "(r+c)%3", "r>1||c%4!=1", "c%5", "(r*c)%4!=3", "r>1||c>2", "r>1||c<n", "c%3!=2||r==1",
                "r>1", "c%2||r!=2", "(-1)^c+r>0", "r>1||c!=11", "c%7<6||r>1", "c%3==0"]


def strips(tester, rng):
    """seq, recurrence and the growth rate, against the oracle and against single counts."""
    rows, side = rng.randint(1, 3), rng.choice(["n", "n", "n", "2n", "n+1", "2n+1", "3n", "n-2"])
    tiles = rng.choice([s for s in TILE_SETS if ":0..40" not in s and "rectangles:" not in s])
    args = ["--tiles", tiles] + random_options(rng, [rows, 3], tiles, rng.randint(0, 2), [
        "wrap", "tatami", "maximal", "fault", "classes", "symmetric", "orient"])
    for extra in rng.sample([["--weight", rng.choice(STRIP_WEIGHTS)], ["--where", rng.choice(STRIP_WHERES)],
                             ["--hole", f"{rng.randint(1, rows)},{rng.choice(['1', '2', 'n', 'n+1'])}"],
                             ["--total", rng.choice(["pieces", "crossings", "c%2", "h", "c", tile_handles(tiles)[0]])],
                             [rng.choice(SUMMARIES), "pieces"]][:rng.choice([4, 4, 5])], rng.randint(0, 2)):
        args += extra if not (extra[0] in SUMMARIES and set(args) & set(SUMMARIES)) else []
    family = f"{rows}x{side}"
    if rng.random() < 0.3:
        family, args = f"{side}x{rows}", transposed(args)
    elif rng.random() < 0.3 and rows < 3 and not {"--wrap", "--tatami", "--hole", "crossings"} & set(args):
        family = rng.choice([f"{rows}x2x{side}", f"{rows}x{side}x2"])
        args = [re.sub(r"\bc\b", "l", a) if family.endswith(side) and "=1x1" not in a else a for a in args]
    first, last = 2, 12 if side[0] == "n" else 7
    out = tester.run(["seq", family, f"{first}..{last}", *args])
    if out is None:
        raise Skip("refused")
    terms = {int(n): value for n, value in map(str.split, out.splitlines())}
    with contextlib.suppress(Skip):
        for n in range(first, last + 1):
            tester.same(["seq", family, n, *args], square_answer([family, *args], {"n": n}, USUAL_STEPS // 10).strip(), terms[n])
    out = tester.run(["seq", family, f"{first}..60", *args, "--time-limit", "0.5"], 1) or out
    terms = {int(n): value for n, value in map(str.split, out.splitlines())}
    for n in rng.sample(sorted(terms), 3):
        single = [re.sub(r"(?<![a-z])(\d?)n(?![a-z])", lambda m: f"({m[1] or 1}*{n})", a) for a in [family, *args]]
        tester.expect(single, terms[n] + "\n", "seq against count")
    out = tester.run(["recurrence", family, *args, "--format", "json", "--time-limit", "1"])
    if not out:
        return
    found, command = json.loads(out), ["recurrence", family, *args]
    signature, values = [int(c) for c in found["signature"]], [int(v) for v in found["initial"]]
    top, bottom, series = [int(c) for c in found["numerator"]], [int(c) for c in found["denominator"]], []
    for n in range(400):
        series.append((top[n] if n < len(top) else 0) - sum(c * series[n - i] for i, c in enumerate(bottom[:n + 1]) if i))
    while len(values) < 400:
        values.append(sum(c * values[-1 - i] for i, c in enumerate(signature)))
    offset = found["offset"]
    tester.same(command, values[:400 - offset], series[offset:], "generating function against signature")
    shown = [n for n in terms if n >= offset]
    tester.same(command, [int(terms[n]) for n in shown], [series[n] for n in shown], "recurrence against seq")
    far = rng.randint(100, 399)
    tester.expect(["seq", family, far, *args, "--time-limit", "1"], f"{far} {series[far]}\n", "far term")
    if found.get("growth") and len(bottom) > 1 and shutil.which("gp"):
        script = f"default(realprecision,40);p=Pol({bottom});p=p/gcd(p,p');print(floor(10^15*vecmax(abs(polroots(p)))+10^-15))"
        root = subprocess.run(["gp", "-q", "-f"], input=script, capture_output=True, text=True).stdout
        tester.same(command, int(root), int(Fraction(found["growth"]) * 10**15), "growth")


def gaps(tester, rng):
    """Strips from which --where takes whole slices, where one sweep must still give every term."""
    rows, tiles = rng.randint(1, 3), rng.choice([s for s in TILE_SETS if "rectangles" not in s and "T4:1" not in s])
    where = rng.choice(["c>3", "c<5", "c%4==1", "c%3", "c!=2", "c%5>1", "c>r", "c<2r+1", "r!=2||c>4"])
    args = ["--tiles", tiles, "--where", where]
    args += random_options(rng, [rows, 3], tiles, rng.randint(0, 2),
                           ["weight", "tatami", "maximal", "fault", "summary", "summary", "wrap"])
    command = ["seq", f"{rows}xn", "0..24", *args]
    with contextlib.suppress(Skip):
        for n, value in map(str.split, (tester.run(command, 1) or "").splitlines()[:9]):
            expected = square_answer([command[1], *args], {"n": int(n)}, USUAL_STEPS // 10)
            if not tester.same(command, expected.strip(), value, f"at n = {n}"):
                return


def rows(tester, rng):
    """The rows of --by in a sequence, which keep their lengths under a modulus."""
    tiles, modulus = rng.choice(TILE_SETS[:24]), rng.choice([2, 3, 4, 251])
    family, statistic = f"{rng.randint(1, 3)}xn", rng.choice([*tile_handles(tiles), "pieces", "h"])
    args, expected = ["--tiles", tiles, "--by", statistic], []
    with effort():
        for n in range(1, 6):
            tally = square_problem([family, *args], {"n": n}).tally()
            expected += [tally.get((k,), 0) % modulus for k in range(max(tally, default=(0,))[0] + 1)]
    tester.expect(["seq", family, "1..5", *args, "--mod", modulus, "--format", "oeis"], ", ".join(map(str, expected)) + "\n")


def tables(tester, rng):
    """Each entry of a table."""
    tiles = rng.choice([s for s in TILE_SETS if ":1," not in s])
    args = ["--tiles", tiles] + random_options(rng, [2, 2], tiles, rng.randint(1, 3), [
        "where", "wrap", "weight", "tatami", "maximal", "fault", "classes", "symmetric", "summary", "summary", "orient"])
    family = rng.choice(["mxn", "mxn", "mxn", "nxm", "2xmxn", "mx1xn"])
    command = ["table", *[family] * (family != "mxn"), "0..3", f"{rng.randint(0, 1)}..{rng.randint(3, 9)}",
               *args, "--format", "csv"]
    rows = [line.split(",") for line in tester.call(command)[1].splitlines()[1:]]
    with contextlib.suppress(Skip):
        for m, n, value in sorted(rows, key=lambda row: int(row[0]) * int(row[1])):
            if value not in ("error", ""):
                expected = square_answer([family, *args], {"m": int(m), "n": int(n)}, USUAL_STEPS // 10)
                tester.same(command, expected.strip(), value, f"at {m},{n}")


def long_strips(tester, rng):
    """Strips of 20,000 columns and more, against a plain sweep."""
    rows, length = rng.randint(1, 3), rng.choice([20000, 20001, 20002, 20003, 20160, rng.randint(20000, 21000)])
    tiles = rng.choice(["domino", "1x1,domino", "1x1,L3", "1x1,2x2", "domino,1x3", "domino,L3", "1x1,1x4", "squares"])
    spike = rng.choice([1, 999, 1500, 4097, 10000, length - 1500, length - 1])
    weight = rng.choice(STRIP_WEIGHTS[:-1] + ["1"] * 6 + [f"1+(c=={spike})", f"1+(c%{spike + 1}==0)", "1+c%67", "1+c%4099"])
    where = rng.choice([w for w in STRIP_WHERES if "n" not in w] + ["1"] * 12 + [f"r>1||c!={spike}", "r>1||c%101", "c>3"])
    holes = {(rng.randint(1, rows), rng.choice([1, 2, 5, 999, 1000, 1001, length - 1000, length - 999, length - 1, length]))
             for _ in range(rng.choice([0, 0, 1, 2]))}
    m = rng.choice([m for m in MODULI if m > 250])
    args = ["--tiles", tiles] + ["--weight", weight] * (weight != "1") + ["--where", where] * (where != "1")
    args += [word for r, c in sorted(holes) for word in ("--hole", f"{r},{c}")]
    shapes = {s for tile in square_problem([f"{rows}x6", "--tiles", tiles]).tiles for s in tile.orientations}
    keep, value = expression(where), expression(weight)
    sizes = {s: dict(zip("hwd", square.extent(s)), area=len(s)) for s in shapes}
    with effort(50 * USUAL_STEPS):
        count = strip_count(rows, length, shapes, lambda r, c: (r, c) not in holes and keep({"r": r, "c": c}),
                            lambda s, r, c: value({"r": r, "c": c, **sizes[s]}), m)
    tester.expect([f"{rows}x{length}", *args, "--mod", m], f"{count}\n")
    tester.expect([f"{length}x{rows}", *transposed(args), "--mod", m], f"{count}\n")
    tester.expect(["seq", f"{rows}xn", f"{length}..{length}", *args, "--mod", m], f"{length} {count}\n")
    exact = tester.run([f"{rows}x{length}", *args, "--time-limit", "2"])
    if exact:
        tester.same([f"{rows}x{length}", *args], count, int(exact) % m, f"modulo {m}")


def long_rules(tester, rng):
    """A long strip under rules that `strip_count` lacks: the jump against the terms of one sweep."""
    rows, length, m = rng.randint(1, 4), rng.randint(20000, 20011), rng.choice(MODULI[5:])
    tiles = rng.choice(["domino", "1x1,domino", "1x1,L3", "1x1,2x2", "domino,1x3", "1x1:0..2,domino", "1x1:2,domino", "squares"])
    args = ["--tiles", tiles] + random_options(rng, [rows, 3], tiles, rng.randint(1, 2), [
        "wrap", "tatami", "maximal", "fault", "classes", "symmetric", "orient"])
    args += rng.choice([[], [], ["--weight", rng.choice(STRIP_WEIGHTS[:13])], ["--where", rng.choice(STRIP_WHERES[:5])],
                        ["--total", rng.choice(["pieces", "crossings", "c%2", "h"])]])
    if rng.random() < 0.3:
        lattice_kind = rng.choice(["triangular", "hexagonal"])
        args = ["--lattice", lattice_kind,
                "--tiles", rng.choice(["monomino,domino", "domino", "polyforms(3)", "monomino,triangle(2)"])]
        args, rows = args + rng.choice([[], ["--maximal"], ["--weight", "area"], ["--total", "pieces"]]), min(rows, 3)
    board = rng.choice([f"{rows}x%s", f"%sx{rows}"])
    prime = 2**61 - 1
    out = tester.run(["seq", board % "n", "20..420", *args, "--mod", prime], 1)
    if not out:
        raise Skip("refused")
    terms = [int(line.split()[1]) for line in out.splitlines()]
    signature = shortest_recurrence(terms, prime)
    if len(signature) > 180:
        raise Skip("order")
    while len(terms) <= length - 20:
        terms.append(sum(c * v for c, v in zip(signature, terms[:-len(signature) - 1:-1])) % prime)
    tester.expect([board % length, *args, "--mod", prime], f"{terms[length - 20]}\n")
    exact = tester.run([board % length, *args, "--time-limit", "2"])
    if exact:
        tester.same([board % length, *args], terms[length - 20], int(exact) % prime, f"modulo {prime}")
        tester.expect([board % length, *args, "--mod", m], reduced(exact, m))

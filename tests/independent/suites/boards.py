"""Small boards, against the oracles."""

import re

from answers import SUMMARIES, printed, square_answer
from oracles import lattice
from oracles.effort import Skip, effort
from oracles.expressions import expression
from oracles.plain import covers
from problems import BOX_SETS, TILE_SETS, random_expression, random_options


def mixtures(tester, rng):
    """Mixtures of options on squares and in boxes, by every method."""
    if rng.random() < 0.15:
        size, tiles = [rng.randint(1, 3) for _ in range(3)], rng.choice(BOX_SETS)
    else:
        size, tiles = [rng.choice([0, 1, 1, *[2, 3, 4, 4, 5] * 3, 6]) for _ in range(2)], rng.choice(TILE_SETS)
        size[1] = size[0] if rng.random() < 0.3 else size[1]
    args = ["x".join(map(str, size)), "--tiles", tiles, *random_options(rng, size, tiles, rng.choice([1, 2, 2, 3, 3, 4]))]
    tester.by_every_method(rng, args, square_answer(args))


def lattices(tester, rng):
    """Triangles and hexagons, by every method."""
    kind = rng.choice(["triangular", "hexagonal"])
    a, b, c = (rng.randint(1, 3) for _ in "abc")
    board = rng.choice([f"triangle:{a + b}", f"hexagon:{a}x{b}x{c}", f"hexagon:{min(a, 2)}", f"{a}x{b + c}", f"{b + c}x{a}",
                        f"{min(a, 2)}x{8 + c}", f"{8 + c}x{min(a, 2)}"])
    tiles = rng.choice(["domino", "monomino,domino", "monomino,triangle(2)", "monomino,bar(3)", "polyforms(3)",
                        "domino,polyforms(3)", "monomino:0..2,domino", "monomino:1,domino", "domino,triangle(2)",
                        "monomino,polyforms(4):0..1", "monomino,bar(4),domino:1..2", "bar(3)", "triangle(2)",
                        "monomino,polyforms(3)", "monomino,polyforms(4)"])
    args = [board, "--lattice", kind, "--tiles", tiles]
    orientations = ["rotate", "fixed"] if re.fullmatch(r"monomino,polyforms...", tiles) else ["rotate"]
    for option in rng.sample([["--where", rng.choice(["r>1", "(r+c)%5", "c>2", "r!=2||c!=3"])], ["--maximal"],
                              ["--up-to-symmetry" + rng.choice(["", "=rotations"])], ["--hole", f"{a},{b + c}"],
                              ["--orient", rng.choice(orientations)],
                              ["--by", rng.choice(["pieces", tiles.split(",")[0].split(":")[0]])]], rng.randint(0, 3)):
        args += option
    with effort():
        tally = {(k,): ways for k, ways in lattice.tally_of(args).items() if ways}
    expected = printed(tally, "--by" if "--by" in args else None)
    tester.by_every_method(rng, args, expected)
    if "--by" in args:
        at, question = args.index("--by"), rng.choice(SUMMARIES)
        tester.expect(args[:at] + [question] + args[at + 1:], printed(tally, question))
        if args[at + 1] == "pieces" and not any(a.startswith("--up") for a in args):
            tester.expect(args[:at] + args[at + 2:] + ["--weight", "0-3"], f"{sum(v * (-3)**k[0] for k, v in tally.items())}\n")


def placed(tester, rng):
    """Rules that look at places, on lattices. The pieces come from `export`, which `lattices` vouches for."""
    a, b, c = (rng.randint(1, 3) for _ in "abc")
    tiles = rng.choice(["domino", "monomino,domino", "monomino,domino", "monomino,triangle(2)",
                        "monomino,bar(3)", "domino,polyforms(3)"])
    args = [rng.choice([f"triangle:{a + b}", f"hexagon:{a}x{b}x{b}", f"hexagon:{min(a, 2)}", f"{a}x{b + c}",
                        f"{min(a, 2)}x{7 + c}"]),
            "--lattice", rng.choice(["triangular", "hexagonal"]), "--tiles", tiles]
    lines = [[tuple(map(int, cell.split(","))) for cell in line.split()]
             for line in (tester.run(["export", *args]) or "").splitlines()]
    if not lines:
        raise Skip("refused")
    where = rng.choice(["1", "1", "r>1", "c>2", "(r+c)%5"])
    weight, statistic = (rng.choice([e, "1"])
                         for e in ("abs(%s)" % random_expression(rng, ["r", "c", "h", "w", "area"]) for _ in "ab"))
    question, how = rng.choice([None, "--by", *SUMMARIES]), rng.choice([None, None, "left-right", "top-bottom", "half-turn"])
    cells = [p for p in sorted(lines[0]) if expression(where)(dict(zip("rc", p)))]
    rank, worth = {p: i for i, p in enumerate(cells)}, {}
    for piece in (frozenset(p) for p in lines[1:] if set(p) <= set(cells)):
        rows, columns = zip(*piece)
        names = dict(r=min(rows), c=min(columns), h=max(rows) - min(rows) + 1, w=max(columns) - min(columns) + 1, area=len(piece))
        worth[piece] = expression(weight)(names), expression(statistic)(names)
    height, width = ((min(v) + max(v)) for v in zip(*cells or [(0, 0)]))
    flipped = {"left-right": width, "top-bottom": height + 1, "half-turn": height + width + 1}.get(how, 0)
    if "triangular" in args and flipped % 2:
        raise Skip("the triangles point the wrong way")
    orbits = {frozenset([p, frozenset((height - r if how in ("top-bottom", "half-turn") else r,
                                       width - c if how in ("left-right", "half-turn") else c) for r, c in p)]) for p in worth}
    if any(not orbit <= worth.keys() or len({worth[p][0] for p in orbit}) > 1 for orbit in orbits):
        raise Skip("not symmetric")
    options = [([rank[cell] for p in orbit for cell in p], worth[min(orbit)][0], (sum(worth[p][1] for p in orbit),))
               for orbit in orbits]
    with effort():
        tally = covers(len(cells), [o for o in options if len(set(o[0])) == len(o[0])], 1)
    args += ["--where", where] * (where != "1") + ["--weight", weight] * (weight != "1")
    tester.by_every_method(rng, args + ["--symmetric", how] * bool(how) + [question, statistic] * bool(question),
                           printed(tally, question))


def walls(tester, rng):
    """Pictures in .vax letters, whose walls no piece may cross."""
    size, tiles = [rng.randint(1, 4), rng.randint(2, 5)], rng.choice(TILE_SETS + ["bars", "rectangles"] * 4)
    rows = ["".join(rng.choice("XXXXXXXXVA<>") for _ in range(size[1])) for _ in range(size[0])]
    args = ["--tiles", tiles] + random_options(rng, size, tiles, rng.randint(0, 2),
                                               ["weight", "tatami", "maximal", "fault", "by", "summary", "hole"])
    sides = {"V": (1, 0), "A": (-1, 0), "<": (0, -1), ">": (0, 1)}
    barred = [{(r, c, 0), (r + sides[x][0], c + sides[x][1], 0)}
              for r, row in enumerate(rows) for c, x in enumerate(row) if x in sides]
    expected = square_answer(["x".join(map(str, size)), *args], walls=barred)
    tester.by_every_method(rng, ["--region", tester.file("walls.vax", "\n".join(rows) + "\n"), *args], expected)


KNOWN = [
    ("seq 2xn 1..3 --where c<3 --fault-free=vertical --format oeis", "1, 1, 0"),
    ("2x2 --wrap cylinder --tiles polyforms(4)", "6"),
    ("1x2 --tiles bars --total r*w", "4"),
    ("1x2048 --tiles 1x1,1x2,1x3,1x4 --min bars", "512"),
    ("hexagon:1 --tiles monomino,tetriamonds --orient fixed --up-to-symmetry", "2"),
    ("2x2 --tiles 1x2:fixed,2x1:fixed --weight 1x2:3", "10"),
    ("seq 2xn 2..3 --by horizontal --mod 2 --format oeis", "1, 0, 1, 1, 0, 0"),
    ("--graph graph6:Cl --layers 3 --where l<3", "9"),
    ("1x2 --where 0 --fault-free --check", "1")]


def known(tester, _):
    """Problems that were once counted wrongly."""
    for command, expected in KNOWN:
        tester.expect(command.split(), expected + "\n")

"""A slow reference for tilecount's command line, on triangles and hexagons.

It is written from the manual, and shares nothing with the product. Where the manual is silent it
takes the plainest reading. Anything else is refused, never ignored.
"""

from __future__ import annotations

import argparse
import operator
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, permutations, product
from typing import Iterable

from oracles.effort import Refused, spend
from oracles.expressions import Names, expression, split, values

Point = tuple[int, ...]  # a cell, in coordinates in which every symmetry is a signed permutation
Shape = frozenset[Point]
Spot = tuple[int, int, int]  # a cell as the user sees it: row, character column, layer, from 1
Motion = tuple[tuple[int, ...], tuple[int, ...]]  # a permutation of the axes, and their signs
Tally = Counter[int]  # tilings by the value of --by; without --by all are at 0


# Geometry
# square, cubic: (row, column, layer).
# hexagonal: three numbers that sum to 0.
# triangular: three odd numbers that sum to +1 (apex up) or -1 (apex down).


def point(lattice: str, spot: Spot, phase: int) -> Point:
    """phase is the parity of r + c at hexagons, or at triangles with the apex up."""
    r, c, _ = spot
    c += phase
    down = (r + c) % 2
    if lattice == "hexagonal":
        if down:
            raise Refused("the rows of hexagons are not staggered")
        return (r, (c - r) // 2, (-c - r) // 2)
    return (1 - 2 * r, r + c - 1 - down, r - c + 1 - down)


def neighbours(lattice: str, p: Point) -> list[Point]:
    steps = set(permutations((-2 * sum(p), 0, 0) if lattice == "triangular" else (1, -1, 0)))
    return [add(p, step) for step in steps]


def add(p: Point, q: Point) -> Point:
    return tuple(a + b for a, b in zip(p, q))


def subtract(p: Point, q: Point) -> Point:
    return tuple(a - b for a, b in zip(p, q))


def home(lattice: str, p: Point) -> Point:
    """One fixed cell among the translates of p."""
    return (1, -1, sum(p)) if lattice == "triangular" else (0, 0, 0)


def normal(lattice: str, cells: Iterable[Point]) -> Shape:
    """The translate whose least cell is at home."""
    ordered = sorted(cells)
    shift = subtract(home(lattice, ordered[0]), ordered[0])
    return frozenset(add(p, shift) for p in ordered)


@cache
def motions(orient: str) -> list[Motion]:
    if orient == "fixed":
        return [((0, 1, 2), (1, 1, 1))]
    found = []
    for axes, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        parity = (-1) ** sum(a > b for a, b in combinations(axes, 2))
        # Negation is the half-turn, so the parity alone tells a turn from a reflection.
        if len(set(signs)) == 1 and (parity == 1 or orient == "all"):
            found.append((axes, signs))
    return found


def move(motion: Motion, p: Point) -> Point:
    return tuple(sign * p[axis] for axis, sign in zip(*motion))


def moved(lattice: str, motion: Motion, shape: Iterable[Point]) -> Shape:
    return normal(lattice, (move(motion, p) for p in shape))


@cache
def polyforms(lattice: str, size: int) -> set[Shape]:
    """Every connected shape, up to translation."""
    if size == 1:
        seeds = [(1, -1, 1), (1, -1, -1)] if lattice == "triangular" else [(0, 0, 0)]
        return {frozenset([p]) for p in seeds}
    return {normal(lattice, shape | {q}) for shape in polyforms(lattice, size - 1)
            for p in shape for q in neighbours(lattice, p) if q not in shape}


# Boards

Drawing = dict[Spot, Point]


def from_rows(lattice: str, rows: list[tuple[int, int]]) -> Drawing:
    """rows holds the first and last column of each row; the very first cell is A or a hexagon."""
    step = 2 if lattice == "hexagonal" else 1
    phase = (1 + rows[0][0]) % 2 if rows else 0
    return {(r, c, 1): point(lattice, (r, c, 1), phase)
            for r, (first, last) in enumerate(rows, 1) for c in range(first, last + 1, step)}


def triangle(lattice: str, n: int) -> Drawing:
    return from_rows(lattice, [(n - r + 1, n + r - 1) for r in range(1, n + 1)])


def parallelogram(lattice: str, m: int, n: int) -> Drawing:
    """Leans to the right, like the left side of a triangle."""
    width = 2 * n if lattice == "triangular" else 2 * n - 1
    return from_rows(lattice, [(m - r + 1, m - r + width) for r in range(1, m + 1)])


def hexagon(lattice: str, a: int, b: int, c: int) -> Drawing:
    """Sides a (top), b, c, a, b, c clockwise: a triangle with its three corners cut off."""
    if lattice == "hexagonal" and 0 in (a, b, c):
        return {}
    if lattice == "triangular":
        side, cuts = a + b + c, (a, b, c)
    else:
        side, cuts = a + b + c - 2, (a - 1, b - 1, c - 1)
    top, left, right = cuts

    def kept(r: int, column: int) -> bool:
        from_left, from_right = column - (side - r + 1), (side + r - 1) - column
        # A corner of side k is what lies at least side - k strips from the opposite edge.
        return r > top and from_right // 2 < side - left and from_left // 2 < side - right

    return cropped({s: p for s, p in triangle(lattice, side).items() if kept(s[0], s[1])})


def cropped(drawing: Drawing) -> Drawing:
    if not drawing:
        return {}
    r0, c0, l0 = (min(s[i] for s in drawing) - 1 for i in range(3))
    return {(r - r0, c - c0, l - l0): p for (r, c, l), p in drawing.items()}


def board(args: argparse.Namespace, names: Names) -> tuple[str, list[Point]]:
    kind, _, sizes_text = args.board.rpartition(":")
    lattice, sizes = args.lattice, values(sizes_text, "x", names)
    if (kind, len(sizes)) == ("triangle", 1):
        drawing = triangle(lattice, sizes[0])
    elif (kind, len(sizes)) in (("hexagon", 1), ("hexagon", 3)):
        drawing = hexagon(lattice, *(sizes * 3)[:3])
    elif (kind, len(sizes)) == ("", 2):
        drawing = parallelogram(lattice, *sizes)
    else:
        raise Refused(f"{args.board} is not a {lattice} board")
    for hole in args.hole:
        r, c, layer = (values(hole, ",", names) + [1])[:3]
        if drawing.pop((r, c, layer), None) is None:
            raise Refused(f"the hole {hole} is not a cell")
    return lattice, [p for (r, c, layer), p in drawing.items()
                     if all(expression(t)(names | {"r": r, "c": c, "l": layer}) for t in args.where)]


# Tiles


@dataclass(frozen=True)
class Tile:
    shapes: frozenset[Shape]  # its orientations
    copies: tuple[int, int] | None = None
    counted: bool = False  # by --by


PREFIXES = {"mon": 1, "mono": 1, "di": 2, "d": 2, "tri": 3, "tr": 3, "tetr": 4, "tetra": 4,
            "pent": 5, "penta": 5, "hex": 6, "hexa": 6, "hept": 7, "hepta": 7}


def written_shapes(lattice: str, name: str, names: Names) -> list[Shape]:
    """The shapes that one item of --tiles stands for, before they are turned."""
    name = name.lower()
    name = {"monomino": "polyforms(1)", "domino": "bar(2)", "lozenge": "bar(2)"}.get(name, name)
    family = {"triangular": "iamonds", "hexagonal": "hexes"}[lattice]
    if name.endswith(family) and name[:-len(family)] in PREFIXES:
        name = f"polyforms({PREFIXES[name[:-len(family)]]})"
    call = re.fullmatch(r"(polyforms|triangle|bar)\((.*)\)", name)
    if not call:
        raise Refused(f"unknown tile {name} on the {lattice} lattice")
    k = expression(call[2])(names)
    if k <= 0:
        return []
    if call[1] == "polyforms":
        return sorted(polyforms(lattice, k), key=sorted)
    if call[1] == "triangle":
        return [frozenset(triangle(lattice, k).values())]
    return [frozenset(from_rows(lattice, [(1, 2 * k - 1 if lattice == "hexagonal" else k)]).values())]


def copies_of(text: str, names: Names) -> tuple[int, int]:
    low, _, high = text.partition("..")
    return expression(low)(names), expression(high or low)(names)


def tiles_of(lattice: str, text: str, orient: str, names: Names) -> list[Tile]:
    tiles: dict[frozenset[Shape], Tile] = {}
    for item in split(text, ","):
        name, *suffixes = split(item, ":")
        how, copies = ("rotate", (1, 1)) if name.lower() == "soma" else (orient, None)
        for suffix in suffixes:
            if suffix in ("fixed", "rotate", "all"):
                how = suffix
            else:
                copies = copies_of(suffix, names)
        if name.lower() == "soma" and how != "rotate":
            raise Refused("the Soma pieces are turned and never mirrored")
        for shapes in dict.fromkeys(
                frozenset(moved(lattice, g, shape) for g in motions(how))
                for shape in written_shapes(lattice, name, names)):
            if shapes in tiles and (copies or tiles[shapes].copies):
                raise Refused("a shape is named twice, with copies")
            tiles[shapes] = Tile(shapes, copies)
    if any(a & b for a, b in combinations(tiles, 2)):
        raise Refused("two tiles share an orientation")
    return list(tiles.values())


# Problems


@dataclass(frozen=True)
class Piece:
    cells: frozenset[int]
    tiles: tuple[int, ...] = ()  # one tile, or several where a piece stands for a whole orbit
    weight: int = 1


@dataclass
class Problem:
    size: int  # cells 0 .. size-1 are covered once; any later ones at most once
    tiles: list[Tile]
    pieces: list[Piece]
    symmetries: list[tuple[list[int], list[int]]]  # each permutes the cells, and the tiles


def lattice_problem(args: argparse.Namespace, names: Names) -> Problem:
    lattice, cells = board(args, names)
    tiles = tiles_of(lattice, args.tiles, args.orient, names)
    if args.by:
        chosen = {t.shapes for t in tiles_of(lattice, args.by, args.orient, names)}
        if not chosen <= {t.shapes for t in tiles}:
            raise Refused("--by names a tile that is not in --tiles")
        tiles = [replace(t, counted=t.shapes in chosen) for t in tiles]

    def reach(order: list[Point]) -> int:  # only speed depends on the order
        at = {p: i for i, p in enumerate(order)}
        return sum(2 ** max([at.get(q, 0) - at[p] for q in neighbours(lattice, p)] + [0]) for p in order)

    cells = min((sorted(cells, key=lambda p: move(g, p)) for g in motions("all")), key=reach)
    index = {p: i for i, p in enumerate(cells)}
    pieces = []
    for number, tile in enumerate(tiles):
        for shape, p in product(tile.shapes, cells):
            if home(lattice, p) == min(shape):
                placed = [add(q, subtract(p, min(shape))) for q in shape]
                if all(q in index for q in placed):
                    pieces.append(Piece(frozenset(index[q] for q in placed), (number,)))
    symmetries = []
    if args.symmetry and cells:
        for g in motions(args.symmetry):
            images = [replace(t, shapes=frozenset(moved(lattice, g, s) for s in t.shapes)) for t in tiles]
            if moved(lattice, g, cells) == normal(lattice, cells) and set(images) == set(tiles):
                shift = subtract(min(cells), min(move(g, p) for p in cells))
                symmetries.append(([index[add(move(g, p), shift)] for p in cells],
                                   [tiles.index(t) for t in images]))
    return Problem(len(cells), tiles, pieces, symmetries)


# Counting


def mask_of(numbers: Iterable[int]) -> int:
    return sum(1 << i for i in numbers)


def sweep(problem: Problem, obstacles: list[int] | None) -> Tally:
    """Decide the cells in order, merging equal states. With obstacles, a cell may stay empty,
    so long as no obstacle (a place where a piece would fit) is left wholly empty."""
    tiles = problem.tiles
    limited = [(i, t.copies) for i, t in enumerate(tiles) if t.copies]
    starting = defaultdict(list)
    for piece in problem.pieces:
        uses = tuple(piece.tiles.count(i) for i, _ in limited)
        gain = sum(tiles[i].counted for i in piece.tiles)
        starting[min(piece.cells)].append((mask_of(piece.cells), uses if any(uses) else (), gain, piece.weight))
    most = [high for _, (_, high) in limited]
    states = {(0, 0, (0,) * len(limited), 0): 1}  # (covered, left empty, copies used, --by): ways
    for cell in range(problem.size):
        bit = 1 << cell
        ending = [m for m in obstacles or [] if m.bit_length() == cell + 1]
        still_matter = 0
        for m in obstacles or []:
            if m >> cell + 1:
                still_matter |= m
        after: dict[tuple[int, int, tuple[int, ...], int], int] = defaultdict(int)
        spend(len(states) * (1 + len(starting[cell])))
        for (covered, empty, used, k), ways in states.items():
            if covered & bit:
                after[covered ^ bit, empty & still_matter, used, k] += ways
                continue
            for mask, uses, gain, weight in starting[cell]:
                if not covered & mask:
                    now = tuple(map(operator.add, used, uses)) if uses else used
                    if not uses or all(map(operator.le, now, most)):
                        after[(covered | mask) ^ bit, empty & still_matter, now, k + gain] += ways * weight
            if obstacles is not None and not any(m & (empty | bit) == m for m in ending):
                after[covered, (empty | bit) & still_matter, used, k] += ways
        states = after
    tally: Tally = Counter()
    for (_, _, used, k), ways in states.items():
        if all(count >= low for count, (_, (low, _)) in zip(used, limited)):
            tally[k] += ways
    return tally


def fixed_by(problem: Problem, cells: list[int], tiles: list[int]) -> Problem:
    """The tilings that a symmetry fixes are tilings by whole orbits of pieces."""
    merged = {}
    for piece in problem.pieces:
        orbit = set()
        while piece not in orbit:
            orbit.add(piece)
            piece = Piece(frozenset(cells[c] for c in piece.cells), (tiles[piece.tiles[0]],))
        union = frozenset(c for p in orbit for c in p.cells)
        if len(union) == sum(len(p.cells) for p in orbit):
            merged[frozenset(orbit)] = Piece(union, tuple(p.tiles[0] for p in orbit))
    return replace(problem, pieces=list(merged.values()))


def count(problem: Problem, maximal: bool) -> Tally:
    if maximal and any(t.copies for t in problem.tiles):
        raise Refused("--maximal with copies")
    obstacles = [mask_of(p.cells) for p in problem.pieces] if maximal else None
    if not problem.symmetries:
        return sweep(problem, obstacles)
    total: Tally = Counter()  # Burnside's lemma
    for symmetry in problem.symmetries:
        total.update(sweep(fixed_by(problem, *symmetry), obstacles))
    assert all(ways % len(problem.symmetries) == 0 for ways in total.values())
    return Counter({k: ways // len(problem.symmetries) for k, ways in total.items()})


# The command line


def tally_of(argv: list[str]) -> Tally:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("board")
    parser.add_argument("--by")
    parser.add_argument("--tiles", default="domino")
    parser.add_argument("--lattice", choices=["triangular", "hexagonal"], default="triangular")
    parser.add_argument("--orient", choices=["all", "rotate", "fixed"], default="all")
    parser.add_argument("--hole", action="append", default=[])
    parser.add_argument("--where", action="append", default=[])
    parser.add_argument("--maximal", action="store_true")
    parser.add_argument("--symmetry", choices=["all", "rotate"])
    spelled = {"--up-to-symmetry": "--symmetry=all", "--up-to-symmetry=rotations": "--symmetry=rotate"}
    args = parser.parse_args([spelled.get(word, word) for word in argv])
    return count(lattice_problem(args, {}), args.maximal)

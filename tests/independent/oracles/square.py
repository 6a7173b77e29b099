"""A slow reference for tilecount's command line, on square cells and in boxes.

It is written from the manual, and shares nothing with the product. A comment that starts with
READING marks a choice that the manual leaves open. What has no clear meaning is refused.
"""

from __future__ import annotations

import argparse
import itertools
import math
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from oracles.effort import Refused, spend
from oracles.expressions import Names, expression, split, values

Cell = tuple[int, int, int]  # row, column and layer, from 0
Shape = frozenset[Cell]
Motion = tuple[tuple[int, ...], tuple[int, ...]]  # a permutation of the axes, and their signs
Tally = dict[tuple[int, ...], int]  # values of the statistics -> weighted number of tilings


# Shapes and motions

def corner(cells: Iterable[Cell]) -> Cell:
    r, c, layer = (min(axis) for axis in zip(*cells))
    return r, c, layer


def extent(shape: Shape) -> Cell:
    h, w, d = (max(axis) - min(axis) + 1 for axis in zip(*shape))
    return h, w, d


def shifted(cells: Iterable[Cell], by: Cell) -> Shape:
    return frozenset((r + by[0], c + by[1], layer + by[2]) for r, c, layer in cells)


def at_origin(shape: Shape) -> Shape:
    r, c, layer = corner(shape)
    return shifted(shape, (-r, -c, -layer))


def brick(rows: int, columns: int, layers: int = 1) -> Shape:
    return frozenset(itertools.product(range(rows), range(columns), range(layers)))


def moved(cell: Cell, motion: Motion) -> Cell:
    r, c, layer = (sign * cell[axis] for axis, sign in zip(*motion))
    return r, c, layer


def image(shape: Shape, motion: Motion) -> Shape:
    return at_origin(frozenset(moved(cell, motion) for cell in shape))


def is_rotation(motion: Motion) -> bool:
    swaps = sum(a > b for a, b in itertools.combinations(motion[0], 2))
    return bool(math.prod(motion[1]) == (-1) ** swaps)


def motions(solid: bool, kind: str) -> list[Motion]:
    """The motions of the plane or of space that `fixed`, `rotate` or `all` allows."""
    every = list(itertools.product(itertools.permutations(range(3)), itertools.product((1, -1), repeat=3)))
    every = [m for m in every if solid or (m[0][2], m[1][2]) == (2, 1)]
    return {"fixed": every[:1], "rotate": [m for m in every if is_rotation(m)], "all": every}[kind]


# READING: `diagonal` runs from the top left, and in a box each motion keeps the layers.
NAMED_MOTIONS: dict[str, Motion] = {
    "left-right": ((0, 1, 2), (1, -1, 1)), "top-bottom": ((0, 1, 2), (-1, 1, 1)),
    "diagonal": ((1, 0, 2), (1, 1, 1)), "half-turn": ((0, 1, 2), (-1, -1, 1)),
    "quarter-turn": ((1, 0, 2), (1, -1, 1))}

PICTURES = {
    "monomino": "#", "domino": "##", "i3": "#/#/#", "l3": "#/##", "i4": "#/#/#/#", "o4": "##/##",
    "t4": "###/.#", "s4": ".##/##", "z4": "##/.##", "l4": "#/#/##", "j4": ".#/.#/##",
    "f5": ".##/##/.#", "i5": "#/#/#/#/#", "l5": "#/#/#/##", "n5": ".#/.#/##/#", "p5": "##/##/#",
    "t5": "###/.#/.#", "u5": "#.#/###", "v5": "#/#/###", "w5": "#/##/.##", "x5": ".#/###/.#",
    "y5": ".#/##/.#/.#", "z5": "##/.#/.##"}
FLAT_SETS = {"trominoes": 3, "tetrominoes": 4, "pentominoes": 5, "hexominoes": 6}


def drawn(picture: str) -> Shape:
    rows = picture.split("/")
    return frozenset((r, c, 0) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#")


def polyforms(size: int, solid: bool, room: Cell | None = None) -> list[Shape]:
    """Every connected shape in every orientation, less those that `room` cannot hold."""
    steps = {moved((1, 0, 0), motion) for motion in motions(solid, "all")}
    shapes = {brick(1, 1)} if size > 0 else set()
    for _ in range(size - 1):
        spend(50 * len(shapes))
        shapes = {at_origin(shape | {cell}) for shape in shapes for step in steps
                  for cell in shifted(shape, step) - shape}
        shapes = {s for s in shapes if room is None or all(map(operator.le, extent(s), room))}
    return list(shapes)


# Boards and tiles

@dataclass(frozen=True)
class Board:
    size: Cell
    cells: Shape
    solid: bool
    wrap: str | None

    def folded(self, cell: Cell) -> Cell:
        """Where a cell past a joined edge lies."""
        (r, c, layer), (rows, columns, _) = cell, self.size
        if self.wrap:
            laps, c = divmod(c, columns)
            if laps % 2 and self.wrap in ("mobius", "klein"):
                r = rows - 1 - r
        return (r % rows if self.wrap in ("torus", "klein") else r), c, layer


def read_board(text: str, options: argparse.Namespace, names: Names) -> Board:
    aztec = text.startswith("aztec:")
    sides = [2 * expression(text[6:])(names)] * 2 if aztec else values(text, "x", names)
    if len(sides) not in (2, 3) or min(sides) < 0 or (options.wrap and len(sides) == 3):
        raise Refused(f"no board {text!r} at {names}")
    rows, columns, layers = (*sides, 1)[:3]
    cells = brick(rows, columns, layers)
    if aztec:
        cells = frozenset(p for p in cells if abs(2 * p[0] + 1 - rows) + abs(2 * p[1] + 1 - rows) <= rows)
    for hole in options.hole:
        r, c, layer = (*values(hole, ",", names), 1)[:3]
        if not (0 < r <= rows and 0 < c <= columns and 0 < layer <= layers):
            raise Refused(f"the hole {hole} is off the board")
        cells -= {(r - 1, c - 1, layer - 1)}
    # READING: --where, like --hole, leaves the bounding box and the coordinates as they were.
    for test in map(expression, options.where):
        cells = frozenset(p for p in cells if test({**names, "r": p[0] + 1, "c": p[1] + 1, "l": p[2] + 1}))
    return Board((rows, columns, layers), cells, len(sides) == 3, options.wrap)


@dataclass(frozen=True)
class Tile:
    name: str
    orientations: frozenset[Shape]
    least: int
    most: int | None


def item_shapes(item: str, board: Board, names: Names) -> list[Shape] | None:
    """The shapes that an item stands for, as written; None if it is no tile."""
    item = item.lower()
    # A slanting or twisted piece can lap a wrapped board, so no room is assumed there.
    room = None if board.wrap else board.size
    lengths = range(1, max(board.size) * (2 if board.wrap else 1) + 1)
    if item in PICTURES:
        return [drawn(PICTURES[item])]
    if item in FLAT_SETS:
        return polyforms(FLAT_SETS[item], solid=False)
    if item.startswith("polyforms("):
        return polyforms(expression(item[9:])(names), board.solid, room)
    if item == "bars":  # READING: as written, so `bars:fixed` are all horizontal.
        return [brick(1, k) for k in lengths]
    if item == "squares":
        return [brick(k, k) for k in lengths]
    if item == "cubes":  # READING: refused on a flat board.
        return [brick(k, k, k) for k in lengths] if board.solid else None
    if item == "rectangles":
        return [brick(*sides) for sides in itertools.product(lengths, repeat=3 if board.solid else 2)]
    if len(split(item, "x")) in (2, 3):
        sides = values(item, "x", names)
        return [brick(*sides)] if min(sides) > 0 else []
    return None


def read_tiles(options: argparse.Namespace, board: Board, names: Names) -> list[Tile]:
    tiles: dict[tuple[str, frozenset[Shape]], Tile] = {}
    for entry in split(options.tiles, ","):
        named = re.fullmatch(r"([A-Za-z]\w*)=(?!=)(.*)", entry)
        name, rest = (named[1].lower(), named[2]) if named else ("", entry)
        item, *suffixes = split(rest, ":")
        orient = suffixes.pop(0) if suffixes and suffixes[0] in ("fixed", "rotate", "all") else options.orient
        shapes = item_shapes(item, board, names)
        if shapes is None or len(suffixes) > 1:
            raise Refused(f"unknown tile {entry!r}")
        least, most = 0, None
        if suffixes:
            low, _, high = suffixes[0].partition("..")
            least, most = expression(low)(names), expression(high or low)(names)
            if least and item.lower().startswith(("bars", "rectangles", "squares", "cubes", "polyforms")):
                raise Refused(f"this reference takes only an upper number of copies of {item}")
            if not 0 <= least <= most or (least and not shapes):
                raise Refused(f"{entry!r} has no clear meaning at {names}")
        allowed = motions(board.solid, orient)
        spend(len(allowed) * sum(map(len, shapes)))
        for orientations in {frozenset(image(shape, m) for m in allowed) for shape in shapes}:
            for other in tiles.values():
                if other.name == name and other.orientations & orientations:
                    if other.orientations != orientations or suffixes or other.most is not None:
                        raise Refused(f"{entry!r} names a shape twice, in different ways")
            tiles[name, orientations] = Tile(name, orientations, least, most)
    return list(tiles.values())


@dataclass(frozen=True)
class Piece:
    """One orientation of one tile at one offset. `unfolded` may run past a joined edge."""

    tile: int
    unfolded: Shape
    cells: Shape

    def measures(self) -> Names:
        # READING: on a wrapped board r and c are the offset, so c+w-1 may pass the last column.
        (r, c, layer), (h, w, d) = corner(self.unfolded), extent(self.unfolded)
        return {"area": len(self.cells), "h": h, "w": w, "d": d, "r": r + 1, "c": c + 1, "l": layer + 1}


def placements(board: Board, tiles: list[Tile], walls: Iterable[Shape]) -> Iterator[Piece]:
    for number, tile in enumerate(tiles):
        for shape in tile.orientations:
            slack = [side if board.wrap else side - own + 1 for side, own in zip(board.size, extent(shape))]
            for offset in brick(*slack) if len(shape) <= len(board.cells) else ():
                spend(20 + len(shape))
                unfolded = shifted(shape, offset)
                cells = frozenset(map(board.folded, unfolded))
                if len(cells) == len(shape) and cells <= board.cells and not any(wall <= cells for wall in walls):
                    yield Piece(number, unfolded, cells)


# The problem, as an exact cover with demands

@dataclass(frozen=True)
class Choice:
    """Pieces that are laid together: one piece, or its whole orbit under a symmetry."""

    cells: int  # bits, in the order of the sweep
    meets: int  # bits of the demands that it meets
    copies: tuple[int, ...]
    statistics: tuple[int, ...]
    weight: int


@dataclass(frozen=True)
class Demand:
    """Something that a piece must do: cut a line, span a point, or block a placement."""

    cells: Shape  # any piece that meets it covers one of these
    met_by: Callable[[Piece], bool]
    is_point: bool = False


def added(a: tuple[int, ...], b: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(operator.add, a, b))


class Problem:
    def __init__(self, board: str, options: argparse.Namespace, names: Names, walls: Iterable[Shape] = ()) -> None:
        """A wall is a pair of cells that no piece may hold."""
        self.options, self.names = options, names
        self.board = read_board(board, options, names)
        self.tiles = read_tiles(options, self.board, names)
        self.limited = [number for number, tile in enumerate(self.tiles) if tile.most is not None]
        self.wanted: list[str] = options.by or ([options.summary[1]] if options.summary else [])
        self.refuse_unclear_pairings()

        factors = [self.factor(text) for text in options.weight]
        weights = {p: math.prod(f(p) for f in factors) for p in placements(self.board, self.tiles, walls)}
        # READING: a piece of weight 0 does not exist, for --maximal, --min and symmetry too.
        self.weight = {piece: weight for piece, weight in weights.items() if weight}
        readers = [self.statistic(text) for text in self.wanted]
        self.statistics = {piece: tuple(read(piece) for read in readers) for piece in self.weight}

        # The order changes only the speed: the longest side is swept last.
        reach = [side / (2 if self.board.wrap and axis == 1 else 1) for axis, side in enumerate(self.board.size)]
        axes = sorted(range(3), key=lambda axis: -reach[axis])
        self.rank = {p: i for i, p in enumerate(sorted(self.board.cells, key=lambda p: [p[a] for a in axes]))}
        self.demands = [*self.points(), *self.lines(), *self.vacancies()]
        spend(len(self.demands) * len(self.weight))
        self.meets = {
            piece: sum(1 << i for i, d in enumerate(self.demands)
                       if not d.cells.isdisjoint(piece.cells) and d.met_by(piece))
            for piece in self.weight}

    def refuse_unclear_pairings(self) -> None:
        o = self.options
        if (o.tatami or "crossings" in self.wanted) and (self.board.solid or o.maximal):
            raise Refused("points where four pieces meet are unclear in a box or a packing")
        if o.maximal and (self.limited or o.fault_free):
            raise Refused("--maximal is unclear with copies or --fault-free")
        if o.wrap and (o.up_to_symmetry or o.symmetric or o.fault_free):
            raise Refused("--wrap goes with neither symmetry nor --fault-free")
        if o.symmetric and o.weight and not o.up_to_symmetry:
            raise Refused("under --symmetric alone, a weight could be a factor or a number of colours")

    def selector(self, text: str) -> Callable[[Piece], int] | None:
        """Tells the pieces of a list of tiles or names. READING: a shape takes in its named tiles."""
        numbers: set[int] = set()
        for item in split(text, ","):
            named = {i for i, tile in enumerate(self.tiles) if tile.name == item.lower()}
            shapes = [] if named else item_shapes(item, self.board, self.names)
            if shapes is None:
                return None
            numbers |= named | {i for i, tile in enumerate(self.tiles) if not tile.orientations.isdisjoint(shapes)}
        return lambda piece: int(piece.tile in numbers)

    def of_piece(self, text: str) -> Callable[[Piece], int]:
        parsed = expression(text)
        return lambda piece: parsed({**self.names, **piece.measures()})

    def factor(self, text: str) -> Callable[[Piece], int]:
        tile, _, amount = text.rpartition(":")
        applies = self.selector(tile) if tile else lambda piece: 1
        if applies is None:
            raise Refused(f"unknown tile in --weight {text}")
        value = self.of_piece(amount)
        return lambda piece: value(piece) if applies(piece) else 1

    def statistic(self, text: str) -> Callable[[Piece], int]:
        if text in ("pieces", "crossings"):  # Crossings are added by the sweep.
            return lambda piece: int(text == "pieces")
        if text in ("horizontal", "vertical"):  # These count only dominoes.
            domino = brick(1, 2) if text == "horizontal" else brick(2, 1)
            return lambda piece: int(at_origin(piece.unfolded) == domino)
        return self.selector(text) or self.of_piece(text)

    def points(self) -> Iterator[Demand]:
        """Four pieces meet at a point with four cells round it unless one piece holds two of them."""
        if not (self.options.tatami or "crossings" in self.wanted):
            return
        for top_left in brick(*self.board.size):
            around = frozenset(map(self.board.folded, shifted(brick(2, 2), top_left)))
            # READING: a piece that meets itself round a wrapped board is one piece.
            if len(around) == 4 and around <= self.board.cells:
                yield self.point(around)

    @staticmethod
    def point(around: Shape) -> Demand:
        return Demand(around, lambda piece: len(piece.cells & around) >= 2, is_point=True)

    def lines(self) -> Iterator[Demand]:
        # READING: in a box `vertical` is the planes between columns, `horizontal` between rows.
        axes = {None: [], "both": [0, 1, 2], "horizontal": [0], "vertical": [1]}[self.options.fault_free]
        for axis in axes if self.board.cells else []:
            for line in range(1, self.board.size[axis]):
                yield self.line(axis, line)

    def line(self, axis: int, line: int) -> Demand:
        before = frozenset(cell for cell in self.board.cells if cell[axis] < line)
        return Demand(before, lambda piece: not piece.cells <= before)

    def vacancies(self) -> Iterator[Demand]:
        if self.options.maximal:
            for cells in {piece.cells for piece in self.weight}:
                yield Demand(cells, lambda piece: True)

    def permutation(self, motion: Motion) -> dict[Piece, Piece] | None:
        """How a motion permutes the pieces; None if it does not keep the cells and the tiles."""
        cells = self.board.cells
        renamed = self.renaming(motion)
        if renamed is None or (cells and image(cells, motion) != at_origin(cells)):
            return None
        if not cells:
            return {}
        start, end = corner(moved(cell, motion) for cell in cells), corner(cells)
        back = (end[0] - start[0], end[1] - start[1], end[2] - start[2])
        result = {}
        spend(10 * len(self.weight))
        for piece in self.weight:
            target = shifted((moved(cell, motion) for cell in piece.cells), back)
            result[piece] = Piece(renamed[piece.tile], target, target)
        # READING: a symmetry must also keep every weight.
        return result if all(self.weight.get(q) == self.weight[p] for p, q in result.items()) else None

    def renaming(self, motion: Motion) -> list[int] | None:
        """The tile that each tile becomes, which must have the same name and copies."""
        images = [Tile(t.name, frozenset(image(s, motion) for s in t.orientations), t.least, t.most)
                  for t in self.tiles]
        return [self.tiles.index(t) for t in images] if set(images) == set(self.tiles) else None

    def group(self) -> Iterator[dict[Piece, Piece]]:
        o = self.options
        if any(weight < 0 for weight in self.weight.values()):
            raise Refused("a number of colours cannot be negative")
        for motion in motions(self.board.solid, "rotate" if o.up_to_symmetry == "rotations" else "all"):
            # READING: a symmetry must keep the statistic, the fault lines and the axis of --symmetric.
            if o.fault_free in ("horizontal", "vertical"):
                axis = int(o.fault_free == "vertical")
                if motion[0][axis] != axis:
                    continue
            if o.symmetric and not normalises(motion, NAMED_MOTIONS[o.symmetric]):
                continue
            permutation = self.permutation(motion)
            if permutation is not None and all(self.statistics[p] == self.statistics[q] for p, q in permutation.items()):
                yield permutation

    def choices(self, symmetries: list[dict[Piece, Piece]]) -> Iterator[Choice]:
        seen: set[Piece] = set()
        for piece in self.weight:
            if piece in seen:
                continue
            orbit = [piece]
            for member in orbit:
                orbit += {symmetry[member] for symmetry in symmetries} - set(orbit)
            seen.update(orbit)
            cells = [cell for member in orbit for cell in member.cells]
            if len(cells) == len(set(cells)):
                meets = 0
                for member in orbit:
                    meets |= self.meets[member]
                yield Choice(
                    cells=sum(1 << self.rank[cell] for cell in cells),
                    meets=meets,
                    copies=tuple(sum(member.tile == tile for member in orbit) for tile in self.limited),
                    statistics=tuple(map(sum, zip(*(self.statistics[member] for member in orbit)))),
                    weight=self.weight[piece])  # A whole orbit takes one colour.

    def covers(self, symmetries: list[dict[Piece, Piece]]) -> Tally:
        """Tallies the tilings that the symmetries fix, covering the cells in order and merging equal states."""
        no_copies, zero = (0,) * len(self.limited), (0,) * len(self.wanted)
        most = [self.tiles[tile].most or 0 for tile in self.limited]
        least = [self.tiles[tile].least for tile in self.limited]
        nothing = Choice(0, 0, no_copies, zero, 1)
        starting: dict[int, list[Choice]] = defaultdict(list)
        for choice in self.choices(symmetries):
            starting[(choice.cells & -choice.cells).bit_length() - 1].append(choice)
        due: dict[int, int] = defaultdict(int)
        for i, demand in enumerate(self.demands):
            if not demand.cells:
                return {}
            due[max(self.rank[cell] for cell in demand.cells)] |= 1 << i
        points = sum(1 << i for i, demand in enumerate(self.demands) if demand.is_point)
        optional = 0 if self.options.tatami else points

        states: dict[tuple[int, int, tuple[int, ...]], Tally] = {(0, 0, no_copies): {zero: 1}}
        for at in range(len(self.rank)):
            bit, following = 1 << at, defaultdict[tuple[int, int, tuple[int, ...]], Tally](dict)
            moves = starting[at] + [nothing] * self.options.maximal
            for (covered, met, used), tally in states.items():
                spend(1 if covered & bit else len(moves) * len(tally))
                for choice in [nothing] if covered & bit else moves:
                    if covered & choice.cells:
                        continue
                    unmet, copies = due[at] & ~(met | choice.meets), added(used, choice.copies)
                    if unmet & ~optional or any(map(operator.gt, copies, most)):
                        continue
                    gain = choice.statistics
                    if unmet:
                        gain = added(gain, tuple(unmet.bit_count() * (s == "crossings") for s in self.wanted))
                    target = following[(covered | choice.cells) & ~bit, (met | choice.meets) & ~due[at], copies]
                    for key, count in tally.items():
                        key = added(key, gain)
                        target[key] = target.get(key, 0) + count * choice.weight
            states = {state: self.trimmed(tally) for state, tally in following.items()}
        return summed(tally for (_, _, used), tally in states.items() if all(map(operator.ge, used, least)))

    def trimmed(self, tally: Tally) -> Tally:
        """Where only an extreme is asked for, drops the other values."""
        if len(tally) < 2 or not self.options.summary or self.options.summary[0] == "total":
            return tally
        best = min(tally) if self.options.summary[0].endswith("min") else max(tally)
        return {best: tally[best]}

    def tally(self) -> Tally:
        required = []
        if self.options.symmetric:
            permutation = self.permutation(NAMED_MOTIONS[self.options.symmetric])
            if permutation is None:
                raise Refused("the board or the tiles lack that symmetry")
            required.append(permutation)
        if not self.options.up_to_symmetry:
            return self.trimmed(self.covers(required))
        group = list(self.group())  # Burnside's lemma
        fixed = self.trimmed(summed(self.covers([*required, symmetry]) for symmetry in group))
        assert all(count % len(group) == 0 for count in fixed.values())
        return {key: count // len(group) for key, count in fixed.items()}


def normalises(motion: Motion, required: Motion) -> bool:
    """Whether a motion takes tilings with the required symmetry to tilings with it."""
    probe = (1, 2, 3)
    powers = [moved(probe, motion)]
    for _ in range(3):
        powers.append(moved(powers[-1], required))
    return moved(moved(probe, required), motion) in powers


def summed(tallies: Iterable[Tally]) -> Tally:
    total: Tally = defaultdict(int)
    for tally in tallies:
        for key, count in tally.items():
            total[key] += count
    return dict(total)


# The command line

def read_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("words", nargs="+")
    parser.add_argument("--tiles", default="domino")
    parser.add_argument("--orient", default="all", choices=["all", "rotate", "fixed"])
    parser.add_argument("--wrap", choices=["cylinder", "torus", "mobius", "klein"])
    parser.add_argument("--symmetric", choices=list(NAMED_MOTIONS))
    parser.add_argument("--fault-free", choices=["both", "vertical", "horizontal"])
    parser.add_argument("--up-to-symmetry", choices=["all", "rotations"])
    for name in ("hole", "where", "weight"):
        parser.add_argument(f"--{name}", action="append", default=[])
    for name in ("tatami", "maximal"):
        parser.add_argument(f"--{name}", action="store_true")
    question = parser.add_mutually_exclusive_group()  # READING: one question a command.
    question.add_argument("--by", action="append", default=[])
    summaries = ("total", "min", "max", "at-min", "at-max")
    for name in summaries:
        question.add_argument(f"--{name}", dest=name)
    # These two take a value only after "=".
    bare = {"--fault-free": "--fault-free=both", "--up-to-symmetry": "--up-to-symmetry=all"}
    options = parser.parse_intermixed_args([bare.get(word, word) for word in arguments])
    options.summary = next(((name, vars(options)[name]) for name in summaries if vars(options)[name]), None)
    return options

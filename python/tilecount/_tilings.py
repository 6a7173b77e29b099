"""solve, sample, tilings and probabilities."""

import json
import operator
import os
from collections.abc import Iterator
from ctypes import POINTER, byref, c_bool, c_uint64, c_void_p
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Optional, SupportsIndex

from . import _library as c
from ._library import InvalidError, LimitError, call, library
from ._request import Request
from ._worker import Channel, outcome, stream

_NO_PIECE = 2**32 - 1
_FORMATS = {"plain": c.PLAIN, "lines": c.LINES}


@dataclass(frozen=True)
class Tiling:
    """One tiling. It prints as the command draws it, and shows as a picture in a notebook."""

    pieces: list[list[Optional[int]]]  # [row][column] is a piece's number; in a box the rows go on from layer to layer
    tiles: list[int]  # for each piece, which of the tiles it is
    text: str
    svg: Optional[str]  # None for a graph, or a board too large to draw
    cells: list[list[Any]]  # of each piece: (row, column) from 1 or as in the region's set, or a graph's vertices

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> Optional[str]:
        return self.svg


def _draw(request: Request, tiling: c.RawTiling, form: int) -> str:
    def draw(write: Any) -> None:
        sheet = c_void_p()
        call("tc_sheet_open", byref(sheet), form, c_bool(False), c_uint64(1), write, None)
        try:
            call("tc_sheet_set_problem", sheet, request.problem, c_bool(True))
            call("tc_sheet_add", sheet, byref(tiling))
            call("tc_sheet_finish", sheet)
        finally:
            library.tc_sheet_free(sheet)

    return c.written(draw)


def _tiling_of(request: Request, raw: c.RawTiling, form: int) -> Tiling:
    area, text = raw.rows * raw.cols, _draw(request, raw, form)
    flat = [None if piece == _NO_PIECE else piece for piece in raw.piece[: area * raw.layers]]
    rows = [flat[slice(layer * area + row, (layer + 1) * area, raw.rows)]
            for layer in range(raw.layers) for row in range(raw.rows)]
    if library.tc_problem_lattice(request.problem) == c.NO_LATTICE:
        named = [list(map(request.names.vertex, piece)) for piece in json.loads(_draw(request, raw, c.JSON))["pieces"]]
        text = text if request.names.vertices is None else "\n".join(" ".join(map(str, piece)) for piece in named)
        return Tiling(rows, raw.tile[: raw.pieces], text, None, named)
    top, left, front = request.names.origin[:3]
    cells: list[list[Any]] = [[] for _ in range(raw.pieces)]
    for i, piece in enumerate(flat):
        if piece is not None:
            place = (top + i % raw.rows, left + i % area // raw.rows)
            cells[piece].append((*place, front + i // area) if raw.layers > 1 else place)
    try:
        svg = _draw(request, raw, c.SVG)
    except LimitError:
        svg = None
    return Tiling(rows, raw.tile[: raw.pieces], text, svg, cells)


def _tilings(request: Request, function: str, format: str, *arguments: Any) -> Iterator[Tiling]:
    if format not in _FORMATS:
        raise InvalidError('the format of a tiling\'s text is "plain" or "lines"')

    def work(options: c_void_p, channel: Channel) -> None:
        receive = c.TILING_FN(lambda context, raw: channel.forward(lambda: _tiling_of(request, raw[0], _FORMATS[format])))
        call(function, request.problem, *arguments, options, receive, None)

    return stream(request, work)


def _word(name: str, value: SupportsIndex) -> c_uint64:
    if not 0 <= operator.index(value) < 2**64:
        raise InvalidError(f"a {name} lies from 0 to 2^64 - 1")
    return c_uint64(operator.index(value))


def solve(board: Any = "", *sizes: SupportsIndex, format: str = "plain", **options: Any) -> Optional[Tiling]:
    """Any one tiling, or None if there is none. It never counts.

    >>> print(solve(2, 3, tiles="1x3", format="lines"))
    ._._._.
    |_____|
    |_____|
    """
    return next(iter(list(_tilings(Request("solve", (board, *sizes), options), "tc_find_tiling", format))), None)


def sample(board: Any = "", *sizes: Any, seed: Optional[int] = None, format: str = "plain", **options: Any) -> Tiling:
    """An exactly uniform random tiling. The same seed gives the same one.

    >>> sample("aztec:20", seed=7) == sample("aztec:20", seed=7)
    True

    After a board that is one argument, the seed may also come second.
    """
    if len(sizes) == 1 and seed is None and isinstance(board, (str, tuple, list)):
        seed, sizes = sizes[0], ()
    request = Request("sample", (board, *sizes), options)
    chosen = int.from_bytes(os.urandom(8), "little") if seed is None else seed
    (found,) = _tilings(request, "tc_sample", format, _word("seed", chosen), c_uint64(1))
    return found


def tilings(board: Any = "", *sizes: SupportsIndex, start: int = 1, limit: Optional[int] = None, format: str = "plain",
            **options: Any) -> Iterator[Tiling]:
    """Every tiling in order; or at most `limit` of them, from the `start`-th.

    >>> [tiling.cells for tiling in tilings(2, 2)]
    [[[(1, 1), (1, 2)], [(2, 1), (2, 2)]], [[(1, 1), (2, 1)], [(1, 2), (2, 2)]]]
    """
    first = operator.index(start)
    if first < 1:
        raise InvalidError("start counts from 1")
    limbs = [first >> shift & (2**64 - 1) for shift in range(0, first.bit_length(), 64)]
    rank = c.Integer(0, len(limbs), (c_uint64 * len(limbs))(*limbs))
    return _tilings(Request("list", (board, *sizes), options), "tc_list", format, byref(rank),
                    _word("limit", 2**64 - 1 if limit is None else limit))


def probabilities(board: Any = "", *sizes: SupportsIndex, **options: Any) -> dict[tuple[Any, Any], Fraction]:
    """For each position of a domino, the exact fraction of the tilings that use it.

    >>> probabilities(2, 3)[(1, 1), (2, 1)]
    Fraction(2, 3)

    A position is its two cells, the upper or left one first; over a joined edge, the second lies just past the
    board. On a graph it is two vertices, the one that came first in the graph first.
    """
    request = Request("probabilities", (board, *sizes), options)

    def find(how: c_void_p) -> dict[tuple[Any, Any], Fraction]:
        found = POINTER(c.Probabilities)()
        call("tc_probabilities_find", byref(found), request.problem, how)
        try:
            raw, (top, left) = found[0], request.names.origin[:2]
            names = [request.names.vertex(name.decode(errors="replace")) for name in (raw.names or b"").split(b"\n")[:-1]]
            total = int(raw.tilings)
            shares: dict[tuple[Any, Any], Fraction] = {}
            for i, at in enumerate(raw.positions[: raw.length]):
                ends = ((top + at.row, left + at.col), (top + at.end_row, left + at.end_col))
                key = (names[2 * i], names[2 * i + 1]) if names else ends
                shares[key] = shares.get(key, 0) + Fraction(int(at.tilings), total)
            return shares
        finally:
            library.tc_probabilities_free(found)

    return outcome(request, find)

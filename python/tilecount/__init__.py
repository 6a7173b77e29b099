"""Exact counts of tilings.

A board is text, as on the command line. Each option is a keyword, with _ for -: True for a switch,
and a list to repeat it.

    >>> count("9x12", tiles="trominoes")
    20574308184277971
    >>> list(seq("3x2n", range(4)))
    [1, 3, 11, 41]
"""

import ctypes
import secrets
from collections.abc import Callable, Iterator, Sequence
from ctypes import POINTER, byref, c_bool, c_double, c_int64, c_size_t, c_uint, c_uint64, c_void_p
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any, TypedDict, Union

from . import _library as c
from ._library import Error, InvalidError, LimitError, MismatchError, UncheckedError, call, library

__all__ = ["count", "seq", "table", "solve", "sample", "recurrence", "Tiling", "Recurrence",
           "Error", "InvalidError", "LimitError", "MismatchError", "UncheckedError"]

Option = Union[str, int, float, bool, "PathLike[str]", Sequence[Any], None]
# None is the least or greatest value where there is no tiling. Under `by`, a dictionary maps the
# statistic, or a tuple of them, to its count.
Count = Union[int, None, dict[Any, int]]

_PLAIN, _SVG, _NO_PIECE = 0, 8, 2**32 - 1


@dataclass(frozen=True)
class Tiling:
    """pieces[row][column] is a piece's number, or None; in a box the rows go on from layer to layer."""

    pieces: list[list[Union[int, None]]]
    tiles: list[int]
    text: str
    svg: Union[str, None]  # None where the board is too large to draw

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> Union[str, None]:
        return self.svg


class Recurrence(TypedDict):
    """a(n) = signature[0] a(n-1) + ... for n >= start. The initial terms begin at n = offset."""

    signature: list[int]
    start: int
    offset: int
    initial: list[int]
    numerator: list[int]
    denominator: list[int]


def _text(value: Any) -> bytes:
    if isinstance(value, tuple):
        return b",".join(map(_text, value))
    text: str = c.decimal(value) if isinstance(value, int) else fspath(value) if isinstance(value, PathLike) else str(value)
    if "\0" in text:
        raise InvalidError("an option may not hold a NUL")
    return text.encode()


def _settings(name: str, value: Option) -> list[c.Setting]:
    """A tuple is one value with commas, such as a hole; so is a list of tiles."""
    if isinstance(value, list) and name != "tiles":
        return [setting for item in value for setting in _settings(name, item)]
    text = None if value is True else _text(tuple(value) if isinstance(value, list) else value)
    return [c.Setting(name.replace("_", "-").encode(), text)]


def _set_option(options: c_void_p, name: str, value: Option, kept: list[bytes]) -> bool:
    """False if the keyword describes the problem, and not how it is counted."""
    number, seconds = c_uint64(), c_double()
    if name == "method":
        call("tc_options_set_method", options, _text(value))
    elif name == "threads":
        call("tc_parse_uint64", byref(number), _text(value))
        library.tc_options_set_threads(options, c_uint(min(number.value, 4096)))
    elif name == "memory":
        call("tc_parse_bytes", byref(number), _text(value))
        library.tc_options_set_memory(options, number)
    elif name == "time_limit":
        call("tc_parse_seconds", byref(seconds), _text(value))
        library.tc_options_set_time_limit(options, seconds)
    elif name in ("check", "alternate_sweep"):
        getattr(library, f"tc_options_set_{name}")(options, c_bool(True))
    elif name == "checkpoint":
        kept.append(_text(value))
        library.tc_options_set_checkpoint(options, kept[-1])
    else:
        return False
    return True


def _run(board: str, keywords: dict[str, Option], act: Callable[[c_void_p, c_void_p, c.Channel], None]) -> Iterator[Any]:
    def work(channel: c.Channel) -> None:
        problem, options = c_void_p(), c_void_p(library.tc_options_new())
        if not options:
            raise MemoryError
        progress = c.PROGRESS_FN(lambda context, fraction: not channel.closed.is_set())
        try:
            library.tc_options_set_progress(options, progress, None)
            kept: list[bytes] = []
            settings = _settings("board", board) if board else []
            for name, value in keywords.items():
                if value is not None and value is not False and not _set_option(options, name, value, kept):
                    settings += _settings(name, value)
            call("tc_problem_new", byref(problem), (c.Setting * len(settings))(*settings), c_size_t(len(settings)))
            act(problem, options, channel)
        finally:
            library.tc_problem_free(problem)
            library.tc_options_free(options)

    return c.stream(work)


def _count_of(result: c.Result, split: bool) -> Count:
    if result.status != c.OK:
        raise c.failure(result.status, result.message)
    values = result.counts.to_list()
    if not split:
        return values[0] if values else None
    counts: dict[Any, int] = {}
    statistics = (c_int64 * 4)()
    for position, value in enumerate(values):
        length = library.tc_result_statistics(byref(result), c_size_t(position), statistics)
        if value:
            counts[statistics[0] if length == 1 else tuple(statistics[:length])] = value
    return counts


def _range(numbers: range) -> c.Range:
    if numbers.step < 0 or numbers[0] < 0 or numbers[-1] >= 2**64:
        raise InvalidError("a range must rise, from 0 or more to below 2^64")
    return c.Range(numbers[0], numbers[-1], numbers.step)


def _counts(function: str, board: str, ranges: list[range], keywords: dict[str, Option]) -> Iterator[Count]:
    def act(problem: c_void_p, options: c_void_p, channel: c.Channel) -> None:
        split = library.tc_problem_is_split(problem)
        receive = c.RESULT_FN(lambda context, result: channel.forward(lambda: _count_of(result[0], split)))
        if all(ranges):
            call(function, problem, *map(_range, ranges), options, receive, None)

    return _run(board, keywords, act)


def count(board: str = "", **options: Option) -> Count:
    """The number of tilings."""
    (found,) = _counts("tc_solve", board, [], options)
    return found


def seq(family: str, indices: range, **options: Option) -> Iterator[Count]:
    """The terms of a family in n, or of an OEIS id, each as soon as it is known."""
    return _counts("tc_sequence", family, [indices], options)


def table(*arguments: Union[str, range], **options: Option) -> list[list[Count]]:
    """table([family,] rows, columns): a list for each m. The family is mxn unless given."""
    family, rows, columns = ("", *arguments)[-3:] if len(arguments) in (2, 3) else (None, None, None)
    if not (isinstance(family, str) and isinstance(rows, range) and isinstance(columns, range)):
        raise TypeError("table takes an optional family, and two ranges")
    cells = list(_counts("tc_table", family, [rows, columns], options))
    return [cells[i * len(columns) : (i + 1) * len(columns)] for i in range(len(rows))]


def _draw(problem: c_void_p, tiling: c.RawTiling, form: int) -> str:
    parts: list[bytes] = []

    def keep(context: int, start: int, length: int) -> int:
        parts.append(ctypes.string_at(start, length))
        return c.OK

    sheet, write = c_void_p(), c.WRITE_FN(keep)
    call("tc_sheet_open", byref(sheet), form, c_bool(False), c_uint64(1), write, None)
    try:
        call("tc_sheet_set_problem", sheet, problem, c_bool(True))
        call("tc_sheet_add", sheet, byref(tiling))
        call("tc_sheet_finish", sheet)
    finally:
        library.tc_sheet_free(sheet)
    return b"".join(parts).decode().rstrip("\n")


def _tiling_of(problem: c_void_p, raw: c.RawTiling) -> Tiling:
    area = raw.rows * raw.cols
    cells = [None if piece == _NO_PIECE else piece for piece in raw.piece[: area * raw.layers]]
    rows = [cells[layer * area + row : (layer + 1) * area : raw.rows] for layer in range(raw.layers) for row in range(raw.rows)]
    try:
        svg = _draw(problem, raw, _SVG)
    except (LimitError, InvalidError):
        svg = None
    return Tiling(rows, raw.tile[: raw.pieces], _draw(problem, raw, _PLAIN), svg)


def _tiling(function: str, board: str, numbers: list[int], keywords: dict[str, Option]) -> list[Tiling]:
    def act(problem: c_void_p, options: c_void_p, channel: c.Channel) -> None:
        receive = c.TILING_FN(lambda context, raw: channel.forward(lambda: _tiling_of(problem, raw[0])))
        call(function, problem, *map(c_uint64, numbers), options, receive, None)

    return list(_run(board, keywords, act))


def solve(board: str = "", **options: Option) -> Union[Tiling, None]:
    """Any one tiling, or None."""
    return next(iter(_tiling("tc_find_tiling", board, [], options)), None)


def sample(board: str = "", seed: Union[int, None] = None, **options: Option) -> Tiling:
    """An exactly uniform tiling, which a seed repeats."""
    if seed is not None and not 0 <= seed < 2**64:
        raise InvalidError("a seed lies from 0 to 2^64 - 1")
    return _tiling("tc_sample", board, [secrets.randbits(64) if seed is None else seed, 1], options)[0]


def recurrence(family: str = "", **options: Option) -> Recurrence:
    """The proved minimal recurrence of a strip, and its generating function."""

    def act(problem: c_void_p, how: c_void_p, channel: c.Channel) -> None:
        found = POINTER(c.RawRecurrence)()
        call("tc_recurrence_find", byref(found), problem, how)
        raw = found[0]
        made = Recurrence(signature=raw.signature.to_list(), start=raw.start, offset=raw.offset, initial=raw.initial.to_list(),
                          numerator=raw.numerator.to_list(), denominator=raw.denominator.to_list())
        library.tc_recurrence_free(found)
        channel.send(made)

    proved: list[Recurrence] = list(_run(family, options, act))
    return proved[0]

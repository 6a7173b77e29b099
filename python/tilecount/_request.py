"""Turns keywords into the library's problem and options, by the library's own table of options."""

import difflib
import itertools
import operator
import os
import warnings
from collections.abc import Iterator
from ctypes import byref, c_char_p, c_size_t, c_void_p
from typing import Any, NamedTuple, Optional

from . import _library as c
from . import _shapes
from ._library import InvalidError, call, library

Setting = tuple[bytes, Optional[bytes]]


class _Row(NamedTuple):
    name: bytes
    group: int
    commands: frozenset[str]
    is_switch: bool
    may_have_value: bool


def _rows() -> Iterator[tuple[str, _Row]]:
    for found in itertools.takewhile(bool, (library.tc_option_at(c_size_t(i)) for i in itertools.count())):
        option = found[0]
        yield option.name.decode().replace("-", "_"), _Row(
            option.name, option.group, frozenset(option.commands.decode().split()), not option.argument, option.may_have_value)


_TABLE = dict(_rows())
# What only the command prints, or a function of its own does.
_NOT_KEYWORDS = {"board", "explain", "format", "grid"}


def is_on(name: str, value: object) -> bool:
    if value is not None and value not in (False, True):
        raise InvalidError(f"{name} takes True or False, not {value!r}")
    return bool(value)


def text_of(value: object) -> bytes:
    """A tuple is one value with commas, such as a hole. Text is encoded as the system's paths are."""
    if isinstance(value, (str, bytes, os.PathLike)):
        text = os.fsencode(value)
        if 0 in text:
            raise InvalidError("an option may not hold a NUL")
        return text
    if isinstance(value, (tuple, list)):
        return b",".join(map(text_of, value))
    return (c.decimal(value) if isinstance(value, int) else str(value)).encode()


def _board_settings(words: tuple[Any, ...]) -> list[Setting]:
    """The board of count("8x8"), count(8, 8), count((2, 3, 4)) or count("A004003", 3)."""
    first = words[0]
    if isinstance(first, str) and len(words) <= 2:
        board: list[Setting] = [(b"board", text_of(first))] if first else []
        return board + [(b"n", text_of(operator.index(words[1])))] if len(words) == 2 else board
    sizes = first if len(words) == 1 and isinstance(first, (tuple, list)) else words
    if len(sizes) not in (2, 3):
        raise TypeError('a board is text such as "8x8", or two or three sizes; a graph or a region is a keyword')
    return [(b"board", "x".join([c.decimal(operator.index(size)) for size in sizes]).encode())]


def _row_of(keyword: str, command: str) -> _Row:
    row = _TABLE.get(keyword) or _TABLE.get(keyword.replace("-", "_"))
    if row is None:
        near = difflib.get_close_matches(keyword, _TABLE, 1)
        raise InvalidError(f"unknown option {keyword}" + (f"; did you mean {near[0]}?" if near else ""))
    if command not in row.commands:
        raise InvalidError(f"{keyword} does not apply to {command}")
    if row.group > c.OF_OUTPUT or keyword in _NOT_KEYWORDS:
        raise InvalidError(f"{keyword} is an option of the command alone")
    return row


class Options(c_void_p):
    """A tc_options, which borrows the text of its settings."""

    settings: list[Setting]

    def __del__(self, free: Any = library.tc_options_free) -> None:
        free(self)


def new_options(settings: list[Setting]) -> Options:
    options = Options(library.tc_options_new())
    if not options:
        raise MemoryError
    options.settings = settings
    for name, value in settings:
        call("tc_options_set", options, name, value)
    return options


class Problem(c_void_p):
    """A tc_problem."""

    def __del__(self, free: Any = library.tc_problem_free) -> None:
        free(self)


def _new_problem(settings: list[Setting]) -> Problem:
    problem = Problem()
    pairs = (c_char_p * (2 * len(settings)))(*itertools.chain.from_iterable(settings))
    call("tc_problem_new", byref(problem), pairs, c_size_t(len(settings)))
    return problem


class Request:
    """The arguments of one call, sorted into what is counted, how, and how it is laid out."""

    names = _shapes.Names()

    def __init__(self, command: str, board: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        self.what = _board_settings(board)
        self.how: list[Setting] = []
        self.layout: list[Setting] = []
        if keywords:
            keywords, self.names = _shapes.as_text(keywords)
        for keyword, value in keywords.items():
            self._add(command, keyword, value)
        self.problem = _new_problem(self.what)
        if keywords or len(self.what) > 1:
            self._refuse_unused(b"m")
            self._refuse_unused(b"n")
            for note in library.tc_problem_notes(self.problem).splitlines():
                warnings.warn(note.decode(errors="replace"), stacklevel=3)

    def _add(self, command: str, keyword: str, value: object) -> None:
        known = _TABLE.get(keyword)
        if known and known.is_switch and not (known.may_have_value and isinstance(value, str)):
            value = is_on(keyword, value)
        if value is None or value is False:
            return
        row = _row_of(keyword, command)
        if value is True and not row.is_switch:
            raise InvalidError(f"{keyword} needs a value")
        settings = self.what if row.group <= c.OF_ANSWER else self.how if row.group <= c.OF_RUN else self.layout
        for each in value if isinstance(value, list) and keyword != "tiles" else [value]:
            settings.append((row.name, None if each is True else text_of(each)))

    def _refuse_unused(self, variable: bytes) -> None:
        """A problem uses m or n if it is a family without it."""
        rest = [setting for setting in self.what if setting[0] != variable]
        if len(rest) == len(self.what):
            return
        try:
            without = _new_problem(rest)
        except InvalidError:
            return
        if not library.tc_problem_is_family(without):
            raise InvalidError(f"the board has no {variable.decode()}; leave that out")

    def options(self) -> Options:
        return new_options(self.how)

"""count, seq, table, recurrence and explain."""

import json
import operator
import os
import shlex
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from ctypes import byref, c_bool, c_char_p, c_int64, c_size_t, c_uint64, c_void_p
from typing import Any, Optional, SupportsIndex, TypedDict, Union

from . import _library as c
from ._library import InvalidError, call, library
from ._request import Request, Setting, is_on, new_options
from ._worker import Channel, outcome, stream

# None is the least or greatest value where there is no tiling, and text is a count under `significant`.
# Under `by`, a dictionary maps the statistic, or a tuple of them, to its count.
Count = Union[int, None, str, dict[Any, Any]]

_OEIS_DIGITS, _FIRST_STRETCH = 1000, 16

# A small count costs far less than a thread, or than asking the system for its cores and memory. So a count
# is first tried on the caller's thread, within limits under which Ctrl-C cannot be kept waiting.
_BRIEF_LIMITS: list[Setting] = [(b"threads", b"1"), (b"memory", b"32M"), (b"time-limit", b"0.002")]
_BRIEF = new_options(_BRIEF_LIMITS)
_BRIEF_SIDE = 64  # dominoes on a rectangle with shorter sides need no limits
_NOT_AGAIN = {b"region", b"graph", b"exact-cover", b"picture", b"m", b"n"}

_WARN = c.NOTE_FN(lambda context, message: warnings.warn(message.decode(errors="replace").removeprefix("note: ")))


def _records(request: Request, layout: c.Layout, options: c_void_p, run: Callable[[Callable[[c.Result], object]], object]
             ) -> list[dict[str, Any]]:
    """What the command would print as JSON for the results that `run` hands on."""
    layout.format, layout.split = c.JSON, library.tc_problem_is_split(request.problem)
    for name, value in request.layout:
        call("tc_layout_set", byref(layout), name, value)

    def print_to(write: Any) -> None:
        writer = c_void_p()
        call("tc_writer_open", byref(writer), byref(layout), request.problem, options, write, None)
        try:
            run(lambda result: call("tc_writer_add", writer, byref(result)))
            call("tc_writer_finish", writer)
        finally:
            library.tc_writer_free(writer)

    return [json.loads(line) for line in c.written(print_to).splitlines()]


def _laid_out(request: Request, result: c.Result, n: Optional[int]) -> Count:
    """A count under `k` or `significant`."""
    layout = c.Layout(c.COUNT) if n is None else c.Layout(c.SEQUENCE, rows=c.Range(n, n, 1))
    options = new_options([])
    library.tc_options_set_notes(options, _WARN, None)
    records = _records(request, layout, options, lambda add: add(result))

    def read(count: str) -> Union[int, str]:
        return count if layout.significant else c.integer(count)

    if not layout.split:
        return read(records[0]["count"]) if result.length else None
    keys = [tuple(value for name, value in record.items() if name.startswith("k")) for record in records]
    return {key[0] if len(key) == 1 else key: read(record["count"])
            for key, record in zip(keys, records) if layout.k or record["count"] != "0"}


def _count_of(request: Request, result: c.Result, n: Optional[int]) -> Count:
    if result.status != c.OK:
        raise c.failure(result.status, result.message)
    if request.layout:
        return _laid_out(request, result, n)
    values = [int(result.values[k]) for k in range(result.length)]
    if not library.tc_problem_is_split(request.problem):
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


def _counts(request: Request, function: str, calls: Iterable[list[range]]) -> Generator[Count, None, None]:
    """Calls the function with each list of ranges."""

    def work(options: c_void_p, channel: Channel) -> None:
        def receive(context: int, result: Any) -> int:
            n = ranges[0][result[0].index] if len(ranges) == 1 else None
            return channel.forward(lambda: _count_of(request, result[0], n))

        for ranges in filter(all, calls):
            call(function, request.problem, *map(_range, ranges), options, c.RESULT_FN(receive), None)

    return stream(request, work)


def _split_briefly(request: Request) -> Count:
    """Through text, since Ctrl-C in a callback would be lost. That reads the problem again, so no file may be in it."""
    if any(name in _NOT_AGAIN or b"@" in (value or b"") for name, value in request.what):
        return None
    words = [value or b"" if name == b"board" else b"--" + name + (b"" if value is None else b"=" + value)
             for name, value in request.what + request.how + _BRIEF_LIMITS]
    text = c_char_p()
    if library.tc_count_text(byref(text), os.fsencode(shlex.join(map(os.fsdecode, words))), None) != c.OK:
        return None
    try:
        rows = [list(map(c.integer, line.split())) for line in (text.value or b"").decode().splitlines()]
    finally:
        library.tc_free(text)
    return {row[0] if len(row) == 2 else tuple(row[:-1]): row[-1] for row in rows}


def _integer_from(function: Any, *arguments: Any) -> Optional[int]:
    """What a function of the library leaves in its first argument; or None if it fails."""
    value = c.Integer()
    place = byref(value)
    c.mpz_init(place)
    try:
        return int(value) if function(place, *arguments) == c.OK else None
    finally:
        c.mpz_clear(place)


def _count_briefly(request: Request) -> Count:
    """None unless it succeeds."""
    if request.layout or (request.how and any(name not in (b"threads", b"method") for name, _ in request.how)):
        return None
    if len(request.what) > 1 and library.tc_problem_is_split(request.problem):
        return _split_briefly(request)
    options = new_options(request.how + _BRIEF_LIMITS) if request.how else _BRIEF
    return _integer_from(library.tc_count, request.problem, options, None)


def count(board: Any = "", *sizes: SupportsIndex, **options: Any) -> Count:
    """The number of tilings of a board, by dominoes unless `tiles` names others.

    >>> count(8, 8), count((2, 3, 4)), count("aztec:3"), count("A004003", 3)
    (12988816, 1845, 64, 6728)
    >>> count(3, 10**18, mod=10**9 + 7)
    558008386

    Under `by`, it is a dictionary from each value of the statistic to its number of tilings:

    >>> count(2, 4, by="horizontal")
    {0: 1, 2: 3, 4: 1}

    `min` and `max` give None where there is no tiling, and `significant` gives text such as '5.306e16'.
    """
    # Making a problem costs as much as a small count, and a bare rectangle needs none.
    width = sizes[0] if len(sizes) == 1 and not options else None
    if isinstance(board, int) and isinstance(width, int) and 0 <= board < _BRIEF_SIDE and 0 <= width < _BRIEF_SIDE:
        number = _integer_from(library.tc_count_dominoes, board, width)
        if number is not None:
            return number
    request = Request("count", (board, *sizes), options)
    found = _count_briefly(request)
    if found is None:
        (found,) = _counts(request, "tc_solve", [[]])
    return found


def _stretches(first: int) -> Iterator[list[range]]:
    """Every n from the first, in ranges that double."""
    length = _FIRST_STRETCH
    while first < 2**64:
        yield [range(first, min(first + length, 2**64))]
        first, length = first + length, 2 * length


def _runs(indices: Iterable[SupportsIndex]) -> list[list[range]]:
    """The same indices as rising ranges, each of which one sweep may serve."""
    if isinstance(indices, range) and indices.step > 0:
        return [[indices]]
    runs: list[range] = []
    for n in map(operator.index, indices):
        last = runs[-1] if runs else None
        if last and n > last[-1] and (len(last) == 1 or n - last[-1] == last.step):
            runs[-1] = range(last[0], n + 1, n - last[-1])
        else:
            runs.append(range(n, n + 1))
    return [[run] for run in runs]


def _is_longer(value: Union[int, str, None], digits: int) -> bool:
    if isinstance(value, str):
        mantissa, _, exponent = value.lstrip("-").partition("e")
        return (int(exponent) + 1 if exponent else len(mantissa)) > digits
    return value is not None and value.bit_length() > 3 * digits and abs(value) >= 10**digits


def _up_to(digits: int, terms: Generator[Count, None, None]) -> Iterator[Count]:
    try:
        for term in terms:
            if any(_is_longer(value, digits) for value in (term.values() if isinstance(term, dict) else [term])):
                return
            yield term
    finally:
        terms.close()


def seq(family: str = "", indices: Optional[Iterable[SupportsIndex]] = None, *,
        max_digits: Optional[int] = None, **options: Any) -> Iterator[Count]:
    """The terms of a family in n, or of an OEIS id, each as soon as it is known.

    >>> list(seq("2xn", range(1, 7), tiles="domino,L3"))
    [1, 2, 5, 11, 24, 53]

    They stop before a term of more than `max_digits` digits. Without indices they start at the
    family's first n, and `max_digits` is 1000 unless given:

    >>> list(seq("A004003", max_digits=8))
    [1, 2, 36, 6728, 12988816]

    Under `by`, `k` says which values each row has, zeros included:

    >>> list(seq("3x2n", range(3), by="vertical", k="0..2n:2"))
    [{0: 1}, {0: 1, 2: 2}, {0: 1, 2: 6, 4: 4}]
    """
    if max_digits is not None and operator.index(max_digits) < 1:
        raise InvalidError("max_digits takes 1 or more")
    if isinstance(indices, (str, bytes)) or not (indices is None or isinstance(indices, Iterable)):
        raise TypeError("seq takes a family, and integers such as range(10)")
    request = Request("seq", (family,), options)
    if indices is None:
        first = library.tc_problem_first_index(request.problem)
        return _up_to(max_digits or _OEIS_DIGITS, _counts(request, "tc_sequence", _stretches(first)))
    if isinstance(indices, Sized):
        terms = _counts(request, "tc_sequence", _runs(indices))
    else:
        # An iterator may have no end, so it is asked for one index at a time.
        terms = (term for n in indices for term in list(_counts(request, "tc_sequence", _runs([n]))))
    return _up_to(max_digits, terms) if max_digits else terms


def table(*arguments: Union[str, range], triangle: bool = False, **options: Any) -> list[list[Count]]:
    """table([family,] rows, columns): a list of counts for each m. The family is mxn unless given.

    >>> table(range(2, 4), range(2, 5))
    [[2, 3, 5], [3, 0, 11]]

    With triangle=True, it keeps n <= m.
    """
    family, rows, columns = ("", *arguments)[-3:] if len(arguments) in (2, 3) else (None, None, None)
    if not (isinstance(family, str) and isinstance(rows, range) and isinstance(columns, range)):
        raise TypeError("table takes an optional family, and two ranges")
    triangle = is_on("triangle", triangle)
    request = Request("table", (family,), options)
    cells = iter(list(_counts(request, "tc_triangle" if triangle else "tc_table", [[rows, columns]])))
    return [[next(cells) for n in columns if n <= m or not triangle] for m in rows]


class Recurrence(TypedDict):
    """a(n) = signature[0] a(n-1) + signature[1] a(n-2) + ... for n >= start.

    Under `by`, each coefficient and term is itself a list: a polynomial in y, in ascending powers from y^least.
    """

    signature: list[Any]
    start: int
    offset: int  # the first n that has a term
    initial: list[Any]  # a(offset) to a(start - 1)
    numerator: list[Any]  # of the generating function, in ascending powers of x
    denominator: list[Any]
    least: int  # 0 unless a statistic can be negative
    growth: Optional[str]  # the growth constant, cut off after 15 decimals, where it is proved
    factored: Optional[str]  # the generating function, where its denominator splits by parity


def _integers(value: Any) -> Any:
    return [_integers(item) for item in value] if isinstance(value, list) else c.integer(value)


def _recurrence_report(request: Request, offset: int, how: c_void_p) -> str:
    found = c_void_p()
    call("tc_recurrence_find_from", byref(found), request.problem, c_uint64(offset), how)
    try:
        return c.written(lambda write: call("tc_recurrence_report", found, request.problem, c.JSON, write, None))
    finally:
        library.tc_recurrence_free(found)


def recurrence(family: str = "", *, start: Optional[int] = None, **options: Any) -> Recurrence:
    """The proved minimal recurrence of a family in which one side grows, and its generating function.

    The series begins at n = `start`, or else where the family does.

    >>> found = recurrence("2xn")
    >>> found["signature"], found["denominator"], found["growth"]
    ([1, 1], [1, -1, -1], '1.618033988749894')
    """
    request = Request("recurrence", (family,), options)
    offset = library.tc_problem_first_index(request.problem) if start is None else start
    if not 0 <= offset < 2**63:
        raise InvalidError("start lies from 0 to 2^63 - 1")
    report = json.loads(outcome(request, lambda how: _recurrence_report(request, offset, how)), parse_int=str)
    return Recurrence(signature=_integers(report["signature"]), start=int(report["from"]), offset=int(report["offset"]),
                      initial=_integers(report["initial"]), numerator=_integers(report["numerator"]),
                      denominator=_integers(report["denominator"]), least=int(report.get("least", 0)),
                      growth=report.get("growth"), factored=report.get("factored"))


def explain(board: Any = "", *sizes: SupportsIndex, command: str = "count", **options: Any) -> dict[str, Any]:
    """What count() would cost, without counting; or sample() or recurrence(), if `command` names one.

    >>> explain(1000, 1000)["method"]
    'formula'

    The dictionary also has `engine`, `kernel` and `tiles`; `seconds`, `bytes` and `digits`, each None where it cannot be
    predicted; and `limit`, which names any limit that the count would pass. A recurrence has `seconds`, `bytes`, and
    `bound` on its order.
    """
    if command not in ("count", "sample", "recurrence"):
        raise InvalidError('explain serves the commands "count", "sample" and "recurrence"')
    request = Request(command, (board, *sizes), options)

    def predict(how: c_void_p) -> dict[str, Any]:
        refusals: list[c.Error] = []

        def run(add: Callable[[c.Result], object]) -> None:
            def receive(context: int, result: Any) -> int:
                if result[0].status != c.OK:
                    refusals.append(c.failure(result[0].status, result[0].message))
                add(result[0])
                return c.OK

            if command == "count":
                call("tc_solve", request.problem, how, c.RESULT_FN(receive), None)
            else:
                call("tc_explain_sample", request.problem, c_uint64(1), how, c.RESULT_FN(receive), None)

        library.tc_options_set_explain(how, c_bool(True))
        if command == "recurrence":
            return dict(json.loads(_recurrence_report(request, library.tc_problem_first_index(request.problem), how)))
        records = _records(request, c.Layout(c.COUNT), how, run)
        if not records:
            raise refusals[0]
        return {"limit": None, **records[0]}

    return outcome(request, predict)

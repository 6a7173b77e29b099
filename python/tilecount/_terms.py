"""verify and identify."""

import json
import operator
import os
from collections.abc import Mapping
from ctypes import byref, c_bool, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Any, NamedTuple, Optional

from . import _library as c
from ._library import InvalidError, call, library
from ._request import Request, is_on, text_of
from ._worker import outcome

_SECONDS_A_TERM = 10


class _Terms(c_void_p):
    """A tc_terms."""

    def __del__(self, free: Any = library.tc_terms_free) -> None:
        free(self)


def _read(terms: Any, start: Optional[int]) -> _Terms:
    found = _Terms()
    if start is not None and not 0 <= start < 2**63:
        raise InvalidError("start lies from 0 to 2^63 - 1")
    if isinstance(terms, str) and not terms.strip("0123456789-?, \n") and terms != "-":
        terms = [None if word == "?" else c.integer(word) for word in terms.replace(",", " ").split()]
    if isinstance(terms, (str, bytes, os.PathLike)):
        call("tc_terms_read", byref(found), text_of(terms), None if start is None else byref(c_uint64(start)))
        return found
    if isinstance(terms, Mapping) and start is not None:
        raise InvalidError("start numbers a list, and a dictionary has its own indices")

    def word(term: Any) -> str:
        return "?" if term is None else c.decimal(operator.index(term))

    if isinstance(terms, Mapping) or start is not None:
        pairs = terms.items() if isinstance(terms, Mapping) else enumerate(terms, start or 0)
        text = "".join(f"{operator.index(n)} {word(term)}\n" for n, term in pairs)
    else:
        text = ", ".join(map(word, terms))
    call("tc_terms_parse", byref(found), text.encode())
    return found


@dataclass(frozen=True)
class Verification:
    """What verify() found. It is true if every term was recounted and is right."""

    right: int
    wrong: int
    unchecked: int
    findings: list[dict[str, Any]]  # the records of `tilecount verify --format json`, with integers for terms

    def __bool__(self) -> bool:
        return not self.wrong and not self.unchecked


def verify(terms: Any, family: str = "", *, start: Optional[int] = None, triangle: bool = False, **options: Any) -> Verification:
    """Recounts some terms of a family or an OEIS id.

    >>> bool(verify([1, 3, 11, 41], "3x2n"))
    True
    >>> found = verify({3: 41, 4: 154}, "3x2n").findings[0]
    >>> found["n"], found["expected"], found["found"]
    (4, 153, 154)

    The terms are a list, which begins at `start` or else where the family does; a dictionary by n; or the path of a
    file, whose name or text may give the id. A term that takes over `time_limit` seconds, by default 10, is unchecked.
    """
    read = _read(terms, start)
    library.tc_terms_set_triangle(read, c_bool(is_on("triangle", triangle)))
    if not family and options.get("graph") is None and options.get("region") is None:
        family = (library.tc_terms_id(read) or b"").decode()
        if not family:
            raise InvalidError('the terms name no OEIS id; add the family, as in verify(terms, "2nx2n")')
    if options.get("time_limit") is None:
        options["time_limit"] = _SECONDS_A_TERM
    request = Request("verify", (family,), options)
    for _, k in request.layout:
        call("tc_terms_set_k", read, k)
    report = outcome(request, lambda how: c.written(lambda write: call(
        "tc_verify", read, request.problem, how, c.JSON, write, None, allowed=(c.MISMATCH, c.UNCHECKED))))
    *findings, summary = map(json.loads, report.splitlines())
    for finding in findings:
        for name in finding.keys() & {"expected", "found"}:
            finding[name] = None if finding[name] == "none" else c.integer(finding[name])
    return Verification(summary["right"], summary["wrong"], summary["unchecked"], findings)


class Match(NamedTuple):
    """A sequence that has the terms."""

    name: str  # an OEIS id, or a family and its options
    how: str  # how many terms agree, and from which n
    title: str


def identify(terms: Any, *, stripped: Any = None, **options: Any) -> list[Match]:
    """The catalogued ids and simple families that give four or more terms, of which some may be None.

    >>> identify([1, 3, 11, 41, 153])[0].name
    'A001835'

    An empty list does not mean that the sequence is new: only tilings are searched, unless `stripped` is the
    path of OEIS's stripped file.
    """
    read, request = _read(terms, None), Request("identify", ("",), options)
    report = outcome(request, lambda how: c.written(lambda write: call(
        "tc_identify_in", read, None if stripped is None else text_of(stripped), how, write, None, allowed=(c.MISMATCH,))))
    return [Match(*(line.split("\t") + [""])[:3]) for line in report.splitlines() if "\t" in line]

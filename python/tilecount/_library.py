"""The C library through ctypes: how it is found, its types, and its errors."""

import ctypes
import os
import sys
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, Structure
from ctypes import c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

SONAME = "libtilecount.so.1"
OK, MISMATCH, LIMIT, UNCHECKED, CANCELLED = 0, 1, 3, 5, 7
PLAIN, JSON, SVG, LINES = 0, 3, 8, 9
COUNT, SEQUENCE, TABLE, TRIANGLE = 0, 1, 2, 4
OF_ANSWER, OF_RUN, OF_OUTPUT = 2, 4, 5
NO_LATTICE = 3


class Error(Exception):
    """Anything that the library refuses."""


class InvalidError(Error, ValueError):
    """Bad input, or a method that does not apply."""


class LimitError(Error):
    """Past a limit of time, memory or size."""


class MismatchError(Error):
    """A check found two different answers."""


class UncheckedError(Error):
    """With check=True, nothing could confirm the count."""


def failure(status: int, message: bytes) -> Error:
    kinds = {1: MismatchError, 2: InvalidError, 3: LimitError, 5: UncheckedError, 6: InvalidError}
    return kinds.get(status, Error)(message.decode(errors="replace"))


def _load() -> ctypes.CDLL:
    """TILECOUNT_LIBRARY; or the library inside this package or in a folder above it; or the system's."""
    beside = (str(folder / SONAME) for folder in Path(__file__).resolve().parents if (folder / SONAME).exists())
    name = os.environ.get("TILECOUNT_LIBRARY") or next(beside, SONAME)
    advice = "install libtilecount 2 (pip builds it with this package), or set TILECOUNT_LIBRARY to its path"
    try:
        found = ctypes.CDLL(name)
    except OSError as error:
        raise ImportError(f"cannot load the tilecount library ({error}); {advice}") from None
    if not hasattr(found, "tc_version"):
        raise ImportError(f"{name} is not the tilecount library; {advice}")
    found.tc_version.restype = c_char_p
    if not hasattr(found, "tc_option_at"):
        raise ImportError(f"the library {name} is version {found.tc_version().decode()}, older than this package; {advice}")
    return found


library = _load()
version: str = library.tc_version().decode()


class Integer(Structure):
    """GMP's mpz_t, whose limbs have 64 bits wherever the library builds."""

    _fields_ = [("room", c_int), ("size", c_int), ("limbs", POINTER(c_uint64))]

    def __int__(self) -> int:
        size: int = self.size
        if size == 1:
            return int(self.limbs[0])
        if sys.byteorder == "little":
            limbs = ctypes.string_at(self.limbs, 8 * abs(size))
        else:
            limbs = b"".join(limb.to_bytes(8, "little") for limb in self.limbs[: abs(size)])
        return int.from_bytes(limbs, "little") * (-1 if size < 0 else 1)


class Option(Structure):
    _fields_ = [("name", c_char_p), ("argument", c_char_p), ("group", c_int), ("commands", c_char_p), ("help", c_char_p),
                ("is_common", c_bool), ("repeats", c_bool), ("may_have_value", c_bool)]


class Range(Structure):
    _fields_ = [("first", c_uint64), ("last", c_uint64), ("step", c_uint64)]


class Layout(Structure):
    _fields_ = [("request", c_int), ("format", c_int), ("split", c_bool), ("rows", Range), ("cols", Range), ("start", c_uint64),
                ("grid", c_bool), ("significant", c_uint64), ("k", c_char * 64)]


class Result(Structure):
    """The first fields of a tc_result."""

    _fields_ = [("index", c_uint64), ("status", c_int), ("label", c_char_p), ("message", c_char_p), ("length", c_size_t),
                ("values", POINTER(Integer)), ("method", c_char_p)]


class RawTiling(Structure):
    _fields_ = [("rows", c_size_t), ("cols", c_size_t), ("layers", c_size_t), ("dominoes", c_bool), ("pieces", c_size_t),
                ("piece", POINTER(c_uint32)), ("links", c_void_p), ("tile", POINTER(c_uint32))]


class Position(Structure):
    _fields_ = [("row", c_size_t), ("col", c_size_t), ("horizontal", c_bool), ("tilings", Integer),
                ("end_row", c_size_t), ("end_col", c_size_t)]


class Probabilities(Structure):
    _fields_ = [("rows", c_size_t), ("cols", c_size_t), ("tilings", Integer), ("length", c_size_t),
                ("positions", POINTER(Position)), ("lattice", c_int), ("names", c_char_p)]


Message = c_char * 1024
RESULT_FN = CFUNCTYPE(c_int, c_void_p, POINTER(Result))
TILING_FN = CFUNCTYPE(c_int, c_void_p, POINTER(RawTiling))
WRITE_FN = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)
PROGRESS_FN = CFUNCTYPE(c_bool, c_void_p, c_double)
NOTE_FN = CFUNCTYPE(None, c_void_p, c_char_p)

library.tc_count_dominoes.argtypes = [c_void_p, c_uint64, c_uint64]
library.tc_option_at.restype = POINTER(Option)
library.tc_options_new.restype = c_void_p
library.tc_result_statistics.restype = c_size_t
library.tc_problem_is_split.restype = c_bool
library.tc_problem_is_family.restype = c_bool
library.tc_problem_first_index.restype = c_uint64
library.tc_problem_notes.restype = c_char_p
library.tc_terms_id.restype = c_char_p
mpz_init, mpz_clear = library["__gmpz_init"], library["__gmpz_clear"]


def call(name: str, *arguments: Any, allowed: tuple[int, ...] = ()) -> int:
    """Calls a function whose last parameter is a tc_error, and raises any failure that is not allowed."""
    error = Message()
    status: int = getattr(library, name)(*arguments, error)
    if status != OK and status not in allowed:
        raise failure(status, error.value)
    return status


def written(write_to: Callable[[Any], object]) -> str:
    """What is written to the tc_write_fn that `write_to` is given, less the last newlines."""
    parts: list[bytes] = []

    def keep(context: int, start: int, length: int) -> int:
        parts.append(ctypes.string_at(start, length))
        return OK

    write_to(WRITE_FN(keep))
    return b"".join(parts).decode(errors="replace").rstrip("\n")


# str() and int() refuse long numbers, but never one of this many digits.
_SHORT = 600
_LONG = 10**_SHORT


def decimal(value: int) -> str:
    """As str(), for any length."""
    if abs(value) < _LONG:
        return str(value)
    half = value.bit_length() * 3 // 20
    high, low = divmod(abs(value), 10**half)
    return "-" * (value < 0) + decimal(high) + decimal(low).zfill(half)


def integer(digits: str) -> int:
    """As int(), for any length."""
    if len(digits) <= _SHORT:
        return int(digits)
    if digits[0] == "-":
        return -integer(digits[1:])
    half = len(digits) // 2
    return int(integer(digits[:-half]) * 10**half + integer(digits[-half:]))

"""The C library through ctypes: its types, its integers, and calls that Ctrl-C can stop."""

import ctypes
import os
import queue
import threading
from collections.abc import Callable, Generator
from ctypes import CFUNCTYPE, POINTER, Structure, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

OK, UNCHECKED, CANCELLED = 0, 5, 7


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


def load() -> ctypes.CDLL:
    """TILECOUNT_LIBRARY, or the library installed beside this package, or the system's."""
    name = "libtilecount.so.1"
    beside = [str(folder / name) for folder in Path(__file__).resolve().parents if (folder / name).exists()]
    return ctypes.CDLL(os.environ.get("TILECOUNT_LIBRARY") or (beside + [name])[0])


library = load()


class Integer(Structure):
    """GMP's mpz_t, whose limbs have 64 bits wherever the library builds."""

    _fields_ = [("room", c_int), ("size", c_int), ("limbs", POINTER(c_uint64))]

    def __int__(self) -> int:
        limbs = b"".join(limb.to_bytes(8, "little") for limb in self.limbs[: abs(self.size)])
        return int.from_bytes(limbs, "little") * (-1 if self.size < 0 else 1)


class Integers(Structure):
    _fields_ = [("length", c_size_t), ("values", POINTER(Integer))]

    def to_list(self) -> list[int]:
        return [int(self.values[k]) for k in range(self.length)]


class Setting(Structure):
    _fields_ = [("name", c_char_p), ("value", c_char_p)]


class Range(Structure):
    _fields_ = [("first", c_uint64), ("last", c_uint64), ("step", c_uint64)]


class Result(Structure):
    _fields_ = [("index", c_uint64), ("status", c_int), ("label", c_char_p), ("message", c_char_p), ("counts", Integers)]


class RawTiling(Structure):
    _fields_ = [("rows", c_size_t), ("cols", c_size_t), ("layers", c_size_t), ("dominoes", c_bool), ("pieces", c_size_t),
                ("piece", POINTER(c_uint32)), ("links", c_void_p), ("tile", POINTER(c_uint32))]


class RawRecurrence(Structure):
    _fields_ = [("start", c_uint64), ("offset", c_uint64), ("bound", c_uint64), ("signature", Integers),
                ("initial", Integers), ("numerator", Integers), ("denominator", Integers)]


RESULT_FN = CFUNCTYPE(c_int, c_void_p, POINTER(Result))
TILING_FN = CFUNCTYPE(c_int, c_void_p, POINTER(RawTiling))
WRITE_FN = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)
PROGRESS_FN = CFUNCTYPE(c_bool, c_void_p, c_double)
library.tc_options_new.restype = c_void_p
library.tc_result_statistics.restype = c_size_t
library.tc_problem_is_split.restype = c_bool
library.tc_problem_is_family.restype = c_bool
library.tc_problem_first_index.restype = c_uint64


def call(name: str, *arguments: Any) -> None:
    """Calls a function whose last parameter is a tc_error, and raises its failure."""
    error = ctypes.create_string_buffer(1024)
    status = getattr(library, name)(*arguments, error)
    if status != OK:
        raise failure(status, error.value)


def decimal(value: int) -> str:
    """As str(), which refuses more than 4300 digits."""
    if abs(value) < 10**600:
        return str(value)
    half = value.bit_length() * 3 // 20
    high, low = divmod(abs(value), 10**half)
    return "-" * (value < 0) + decimal(high) + decimal(low).zfill(half)


class Channel:
    """Carries results from the thread that counts to the one that waits."""

    def __init__(self) -> None:
        self.items: queue.Queue[tuple[bool, Any]] = queue.Queue(1)
        self.closed = threading.Event()

    def send(self, item: Any, last: bool = False) -> int:
        while not self.closed.is_set():
            try:
                self.items.put((last, item), timeout=0.05)
                return OK
            except queue.Full:
                pass
        return CANCELLED

    def forward(self, make: Callable[[], Any]) -> int:
        """For a callback, through which no exception may pass."""
        try:
            return self.send(make())
        except Exception as error:
            self.send(error, last=True)
            return CANCELLED


def stream(work: Callable[[Channel], None]) -> Generator[Any, None, None]:
    """Python hears of Ctrl-C only between its own steps, so the library runs on another thread."""
    channel = Channel()

    def run() -> None:
        try:
            work(channel)
            channel.send(None, last=True)
        except Exception as error:
            channel.send(error, last=True)

    threading.Thread(target=run, daemon=True).start()
    try:
        while True:
            last, item = channel.items.get()
            if last and item is not None:
                raise item
            if last:
                return
            yield item
    finally:
        channel.closed.set()

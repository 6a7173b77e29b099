"""Python hears of Ctrl-C only between its own steps, so long calls run on another thread."""

import logging
import queue
import sys
import threading
from collections.abc import Callable, Generator
from ctypes import c_void_p
from typing import Any, TypeVar

from . import _library as c
from ._library import library
from ._request import Request

T = TypeVar("T")


class Channel:
    """Carries results from the thread that counts to the one that waits, one at a time."""

    def __init__(self) -> None:
        self.items: queue.SimpleQueue[tuple[bool, Any]] = queue.SimpleQueue()
        self.room = threading.Semaphore(1)
        self.is_open = True

    def send(self, item: Any) -> int:
        if self.is_open:
            self.room.acquire()
        self.items.put((False, item))
        return c.OK if self.is_open else c.CANCELLED

    def forward(self, make: Callable[[], Any]) -> int:
        """For a callback, through which no exception may pass."""
        try:
            return self.send(make())
        except Exception as error:
            self.items.put((True, error))
            return c.CANCELLED

    def close(self) -> None:
        self.is_open = False
        self.room.release()


_LOG_NOTE = c.NOTE_FN(lambda context, message: logging.getLogger("tilecount").info("%s", message.decode(errors="replace")))


def stream(request: Request, work: Callable[[c_void_p, Channel], object]) -> Generator[Any, None, None]:
    """Gives what `work` sends, when it is called with the request's options.

    However the caller leaves, the worker has ended by then, and so holds no checkpoint's lock.
    """
    channel = Channel()

    def run() -> None:
        progress = c.PROGRESS_FN(lambda context, fraction: channel.is_open)
        try:
            options = request.options()
            library.tc_options_set_progress(options, progress, None)
            library.tc_options_set_notes(options, _LOG_NOTE, None)
            work(options, channel)
            channel.items.put((True, None))
        except Exception as error:
            channel.items.put((True, error))

    worker = threading.Thread(target=run, daemon=True)
    try:
        worker.start()
        while True:
            is_last, item = channel.items.get()
            if is_last and item is not None:
                raise item
            if is_last:
                return
            channel.room.release()
            yield item
    finally:
        channel.close()
        # At exit a daemon never ends; and the worker itself may be what collects an abandoned iterator.
        if worker.is_alive() and not sys.is_finalizing() and worker is not threading.current_thread():
            worker.join()


def outcome(request: Request, work: Callable[[c_void_p], T]) -> T:
    """What `work` returns."""
    found: list[T] = list(stream(request, lambda options, channel: channel.send(work(options))))
    return found[0]

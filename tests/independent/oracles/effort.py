"""Bounds an oracle's work by steps and not by time, so that every machine skips the same problems."""

import contextlib
import math

USUAL_STEPS = 200_000
steps_left = math.inf


class Refused(Exception):
    """A command line that has no meaning, or that an oracle does not read."""


class Skip(Exception):
    """The problem has no reference value."""


def spend(steps):
    global steps_left
    steps_left -= steps
    if steps_left < 0:
        raise Skip("too large")


@contextlib.contextmanager
def effort(steps=USUAL_STEPS):
    global steps_left
    steps_left = steps
    try:
        yield
    except (Refused, ZeroDivisionError) as error:
        raise Skip("refused") from error
    finally:
        steps_left = math.inf

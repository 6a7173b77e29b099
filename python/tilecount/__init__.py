"""Exact counts of tilings and perfect matchings.

The default tile is the domino. A board is its sizes, or text as on the command line:

    >>> count(8, 8)
    12988816
    >>> count("9x12", tiles="trominoes")
    20574308184277971

A board in n is a family, which has a sequence and often a recurrence:

    >>> list(seq("3x2n", range(4)))
    [1, 3, 11, 41]
    >>> recurrence("3x2n")["signature"]
    [4, -1]

Each option of the command is a keyword, with _ for -. True turns a switch on, and a list repeats
an option. `graph` also takes a networkx graph, a list of edges or a matrix, and `region` a set of
cells, rows of text or an array of truth values:

    >>> count(8, 8, hole=[(1, 1), (1, 8)])
    2436304
    >>> count(graph=[("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")])
    2

Errors are subclasses of Error, and Ctrl-C stops a count.
"""

from ._counts import Count, Recurrence, count, explain, recurrence, seq, table
from ._library import Error, InvalidError, LimitError, MismatchError, UncheckedError, version
from ._terms import Match, Verification, identify, verify
from ._tilings import Tiling, probabilities, sample, solve, tilings

__version__ = version
__all__ = ["count", "seq", "table", "recurrence", "explain", "solve", "sample", "tilings", "probabilities", "verify", "identify",
           "Count", "Recurrence", "Tiling", "Verification", "Match",
           "Error", "InvalidError", "LimitError", "MismatchError", "UncheckedError"]

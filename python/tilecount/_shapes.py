"""Graphs and regions that are Python values, written as the text that the library reads.

They are known by what they can do, so neither networkx nor numpy is imported.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Optional

from ._library import InvalidError, decimal

Edge = tuple[int, int, int]


class Names(NamedTuple):
    """What the caller calls the cells."""

    origin: tuple[int, ...] = (1, 1, 1)  # of the top left corner of a board
    vertices: Optional[Sequence[Any]] = None  # of a graph that was a Python value

    def vertex(self, name: str) -> Any:
        """From the library's name for it. On a graph with layers, that gives (vertex, layer)."""
        if self.vertices is None:
            return name
        number, _, layer = name.partition("@")
        return (self.vertices[int(number) - 1], int(layer)) if layer else self.vertices[int(number) - 1]


def _whole(value: Any, what: str) -> int:
    try:
        if int(value) == value:
            return int(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InvalidError(f"{what} must be a whole number, not {value!r}")


def _rows_of(array: Any) -> Any:
    """The lists in an array of numpy, scipy, pandas or sympy; or in anything with a shape and indices."""
    if len(array.shape) != 2:
        raise InvalidError(f"an array must have two dimensions, not {len(array.shape)}")
    for method in ("toarray", "to_numpy", "tolist"):
        if hasattr(array, method):
            array = getattr(array, method)()
    if isinstance(array, list):
        return array
    return [[array[row, col] for col in range(array.shape[1])] for row in range(array.shape[0])]


# ---- Graphs ----


def _matrix_edges(matrix: Any, is_biadjacency: bool) -> tuple[list[Any], list[Edge]]:
    weights = [[_whole(entry, "a weight") for entry in row] for row in _rows_of(matrix)]
    rows, cols = matrix.shape
    entries = [(row, col, weight) for row in range(rows) for col, weight in enumerate(weights[row]) if weight]
    if is_biadjacency:
        return list(range(rows + cols)), [(row, rows + col, weight) for row, col, weight in entries]
    if rows != cols or any(weights[col][row] != weight for row, col, weight in entries):
        raise InvalidError('the matrix is not symmetric; for its permanent, add graph_format="biadjacency"')
    return list(range(rows)), [entry for entry in entries if entry[0] < entry[1]]


def _listed_edges(edges: Iterable[Any], vertices: Iterable[Any] = ()) -> tuple[list[Any], list[Edge]]:
    numbers = {vertex: number for number, vertex in enumerate(vertices)}
    found = []
    for edge in edges:
        parts = () if isinstance(edge, (str, bytes)) or not isinstance(edge, Iterable) else tuple(edge)
        if len(parts) not in (2, 3):
            raise InvalidError(f"an edge is two vertices and perhaps a weight, not {edge!r}; a matrix needs a shape")
        weight = parts[2] if len(parts) == 3 else 1
        weight = weight.get("weight", 1) if isinstance(weight, Mapping) else weight
        start, end = (numbers.setdefault(vertex, len(numbers)) for vertex in parts[:2])
        found.append((start, end, _whole(weight, "a weight")))
    return list(numbers), found


def _graph_settings(graph: Any, graph_format: Optional[str]) -> tuple[dict[str, Any], Names]:
    is_network, is_matrix = hasattr(graph, "nodes") and hasattr(graph, "edges"), hasattr(graph, "shape")
    if graph_format not in ((None, "matrix", "biadjacency", "edges") if is_matrix else (None, "edges")):
        raise InvalidError(f"graph_format={graph_format!r} does not describe a {type(graph).__name__}")
    if is_network and graph.is_directed():
        raise InvalidError("a matching needs an undirected graph; use its to_undirected()")
    if is_network:
        vertices, edges = _listed_edges(graph.edges(data="weight", default=1), graph.nodes)
        # These are never one edge given from both ends.
        edges = [(min(start, end), max(start, end), weight) for start, end, weight in edges]
    elif is_matrix and graph_format != "edges":
        vertices, edges = _matrix_edges(graph, graph_format == "biadjacency")
    elif isinstance(graph, Iterable) and not isinstance(graph, Mapping):
        vertices, edges = _listed_edges(graph)
    else:
        raise TypeError(f"graph takes a path, a networkx graph, edges or a matrix, not a {type(graph).__name__}")
    lines = "".join([f"e {start + 1} {end + 1} {decimal(weight)}\n" for start, end, weight in edges])
    return {"graph": f"text:p edge {len(vertices)} {len(edges)}\n{lines}", "graph_format": "dimacs"}, Names(vertices=vertices)


# ---- Regions ----


def _cells_of(region: Any) -> set[tuple[int, ...]]:
    items = list(_rows_of(region) if hasattr(region, "shape") else region)
    are_tuples = all(isinstance(item, tuple) and len(item) in (2, 3) for item in items)
    are_bits = all(entry in (0, 1) for item in items for entry in item)
    are_truths = any(isinstance(entry, bool) for item in items for entry in item)
    if isinstance(region, (set, frozenset, Mapping)) or not items or (are_tuples and not are_bits):
        return {tuple(_whole(part, "a coordinate") for part in cell) for cell in items}
    if not are_bits or (are_tuples and not are_truths):
        raise InvalidError("give a region's cells as a set of tuples, or its truth values as a list of lists of 0 and 1")
    return {(row, col) for row, entries in enumerate(items, 1) for col, entry in enumerate(entries, 1) if entry}


def _region_settings(region: Any) -> tuple[dict[str, Any], Names]:
    if not hasattr(region, "shape") and not isinstance(region, (set, frozenset, Mapping)):
        region = list(region)
        if region and all(isinstance(row, str) for row in region):
            return {"picture": "".join(row.rstrip("\r\n") + "\n" for row in region)}, Names()
    cells = _cells_of(region)
    if not cells:
        return {"picture": "#\n", "where": "0"}, Names()
    if {len(cell) for cell in cells} not in ({2}, {3}):
        raise InvalidError("the cells of a region are all (row, column), or all (row, column, layer)")
    rows, cols, *depth = (range(min(axis), max(axis) + 1) for axis in zip(*cells))
    layers: list[tuple[int, ...]] = [(layer,) for layer in depth[0]] if depth else [()]
    if len(rows) * len(cols) * len(layers) > 2**28:
        raise InvalidError("the cells of the region lie too far apart")
    picture = "".join("|".join("".join("#" if (row, col, *layer) in cells else "." for col in cols) for layer in layers) + "\n"
                      for row in rows)
    return {"picture": picture, "cells": "#", "solid": len(layers) > 1}, Names((rows[0], cols[0], *layers[0], 1))


def as_text(keywords: dict[str, Any]) -> tuple[dict[str, Any], Names]:
    """Replaces a `graph` or `region` that names no file."""
    for keyword in ("graph", "region"):
        value = keywords.get(keyword)
        if value is None or isinstance(value, (str, bytes, os.PathLike, int)):
            continue
        rest = {name: given for name, given in keywords.items() if name != keyword and given is not None}
        own, names = _graph_settings(value, rest.pop("graph_format", None)) if keyword == "graph" else _region_settings(value)
        for name in own.keys() & rest.keys() - {"where"}:
            raise InvalidError(f"{name} does not apply to this {keyword}")
        return {**rest, **own}, names
    return keywords, Names()

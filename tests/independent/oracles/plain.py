"""Plain counters for exact covers and long strips, and a fitter of recurrences."""

import collections
import itertools

from oracles import square
from oracles.effort import spend


def covers(primary, options, width=0):
    """Tallies exact covers. An option is (items, weight, scores); items from `primary` up are secondary."""
    starting = collections.defaultdict(list)
    for items, weight, scores in options:
        if weight:
            starting[min(items)].append((sum(1 << i for i in items), weight, scores))
    states = {0: {(0,) * width: 1}}
    for at in range(primary):
        following = collections.defaultdict(lambda: collections.defaultdict(int))
        for mask, tally in states.items():
            spend(len(tally) * (1 + len(starting[at])))
            for items, weight, scores in [(0, 1, (0,) * width)] if mask >> at & 1 else starting[at]:
                if not mask & items:
                    target = following[(mask | items) & ~(1 << at)]
                    for key, count in tally.items():
                        target[tuple(a + b for a, b in zip(key, scores))] += count * weight
        states = following
    return square.summed(states.values())


def strip_count(rows, length, shapes, keep, weight, modulus):
    """Sweeps a rows x length strip. keep(r, c) and weight(shape, r, c) count from 1."""
    cells = [[keep(r + 1, c + 1) for r in range(rows)] for c in range(length)]
    anchored = []
    for shape in shapes:
        c0, r0 = min((c, r) for r, c, _ in shape)
        h, w, _ = square.extent(shape)
        anchored.append((shape, r0, h, w, sum(1 << c * rows + r - r0 for r, c, _ in shape)))
    states = {0: 1}
    for c, r in itertools.product(range(length), range(rows)):
        moves = [(mask, weight(shape, r - r0 + 1, c + 1)) for shape, r0, h, w, mask in anchored
                 if 0 <= r - r0 <= rows - h and c + w <= length and all(cells[c + j][r - r0 + i] for i, j, _ in shape)]
        following = collections.defaultdict(int)
        spend(len(states) * (1 + len(moves)))
        for state, count in states.items():
            if state & 1 or not cells[c][r]:
                following[state >> 1] += count
            else:
                for mask, factor in moves:
                    if not state & mask:
                        following[(state | mask) >> 1] += count * factor % modulus
        states = following
    return states.get(0, 0) % modulus


def shortest_recurrence(terms, prime):
    """Berlekamp-Massey."""
    current, before, order, gap, last = [1], [1], 0, 1, 1
    for n in range(len(terms)):
        error = sum(c * terms[n - i] for i, c in enumerate(current[:n + 1])) % prime
        if not error:
            gap += 1
            continue
        scale, old = error * pow(last, -1, prime), current
        current = [(a - scale * b) % prime for a, b in itertools.zip_longest(current, [0] * gap + before, fillvalue=0)]
        order, before, last, gap = (n + 1 - order, old, error, 1) if 2 * order <= n else (order, before, last, gap + 1)
    return [-c % prime for c in (current + [0] * order)[1:order + 1]]

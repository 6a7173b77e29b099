"""Sets the tilecount command against oracles that share nothing with it, on seeded random problems.

Problem I of a suite depends only on the suite, the seed and I, so --only I runs it again. A fault
prints the command, what was expected and what came, and makes the exit status 1.
"""

import argparse
import collections
import concurrent.futures
import contextlib
import os
import random
import shutil
import sys
import tempfile

from oracles.effort import Skip
from suites import boards, drawings, families, graphs, large, stored
from tester import ROUTES, Tester

# The number of problems in a round of each suite. One with none runs only when it is named.
PROBLEMS = {
    boards.known: 1, boards.mixtures: 500, boards.lattices: 120, boards.placed: 100, boards.walls: 100,
    graphs.graphs: 200, graphs.exact_covers: 60, graphs.planar: 30, graphs.marginals: 6,
    families.strips: 60, families.gaps: 60, families.rows: 30, families.tables: 40, families.long_strips: 6,
    families.long_rules: 12, large.relations: 20, large.large_weights: 20, drawings.tilings: 60, stored.terms: 40,
    stored.kills: 0,
}
SUITES = {suite.__name__: suite for suite in PROBLEMS}


def read_arguments():
    listing = "".join(f"\n  {name:14}{suite.__doc__}" for name, suite in SUITES.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"suites:{listing}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath, help="the command to test")
    parser.add_argument("suites", nargs="*", metavar="SUITE")
    parser.add_argument("--seed", type=int, default=os.environ.get("TILECOUNT_TEST_SEED", "1"))
    parser.add_argument("--rounds", type=float, default=os.environ.get("TILECOUNT_TEST_ROUNDS", "1"),
                        help="multiplies the number of problems")
    parser.add_argument("--jobs", type=int, default=1, help="suites to run at once")
    parser.add_argument("--only", type=int, metavar="I", help="run one problem, and keep its files")
    parser.add_argument("--refusals", action="store_true", help="list one command for each kind of refusal")
    options = parser.parse_intermixed_args()
    if not set(options.suites) <= set(SUITES):
        parser.error(f"the suites are {' '.join(SUITES)}")
    return options


def run_suite(name, options):
    sys.set_int_max_str_digits(0)
    tester = Tester(options.binary, tempfile.mkdtemp(prefix="tilecount-test."))
    problems = max(1, round(options.rounds * max(1, PROBLEMS[SUITES[name]])))
    for index in range(problems) if options.only is None else [options.only]:
        tester.label, tester.route = f"{name} --seed {options.seed} --only {index}", ROUTES[index % len(ROUTES)]
        before = tester.stats["comparisons"]
        with contextlib.suppress(Skip):
            SUITES[name](tester, random.Random(f"{name} {options.seed} {index}"))
        tester.stats["problems" if tester.stats["comparisons"] > before else "skipped"] += 1
    if options.only is None:
        shutil.rmtree(tester.folder)
        # A refusal is no fault, so a command that refused everything would otherwise pass.
        if problems >= 10 and tester.stats["problems"] < problems / 4:
            tester.fault([], "a quarter of the problems compared", dict(tester.stats))
    for message, command in sorted(tester.refusals.items()) if options.refusals else ():
        print(f"REFUSED {message!r}\n    {command}")
    print(f"{name}: {summary(tester.stats)}", flush=True)
    return tester.stats


def summary(stats):
    return ", ".join(f"{count} {what}" for what, count in sorted(stats.items()))


def main():
    options = read_arguments()
    names = options.suites or [name for name, suite in SUITES.items() if PROBLEMS[suite]]
    with concurrent.futures.ProcessPoolExecutor(options.jobs) as pool:
        total = sum(pool.map(run_suite, names, [options] * len(names)), collections.Counter())
    print(f"In all, with seed {options.seed}: {summary(total)}")
    return int(total["faults"] > 0)


if __name__ == "__main__":
    sys.exit(main())

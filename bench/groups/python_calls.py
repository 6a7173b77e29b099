"""A call from Python on a small board, beside a line of batch."""

import sys

from measure import HERE, Bench, require_agreement, show_seconds

CALLS = 50000


def run(bench: Bench) -> None:
    boards = [(2 + i % 7, 2 + 2 * (i % 5)) for i in range(CALLS)]
    jobs, script = bench.scratch / "small-boards.txt", bench.scratch / "calls.py"
    jobs.write_text("".join(f"{m} {n}\n" for m, n in boards))
    script.write_text("import sys, tilecount\n"
                      "print(' '.join([str(tilecount.count(*map(int, line.split()))) for line in open(sys.argv[1])]))\n")
    python = ["env", f"PYTHONPATH={HERE.parent / 'python'}", f"TILECOUNT_LIBRARY={bench.build}/.libs/libtilecount.so.1",
              sys.executable, "-B", str(script), str(jobs)]
    ours, batch = bench.measure(python, bench.tilecount(f"batch {jobs}"))
    require_agreement("small boards", ours, batch)
    bench.row("`tilecount.count(m, n)` in Python, sides up to 10", f"{show_seconds(ours.wall / CALLS)} a call",
              f"`batch`: {show_seconds(batch.wall / CALLS)} a line", ours.wall / batch.wall, "<= 3")

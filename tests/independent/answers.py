"""What tilecount should print for a problem."""

from oracles import square
from oracles.effort import USUAL_STEPS, effort

SUMMARIES = ["--total", "--min", "--max", "--at-min", "--at-max"]


def reduced(text, modulus):
    """A result under --mod. The lines of --by are those of the exact result."""
    rows = [line.split() for line in text.splitlines()]
    return "".join(" ".join(row[:-1] + [str(int(row[-1]) % modulus)]) + "\n" for row in rows)


def printed(tally, question):
    """What the product should print for a tally {values of the statistics: weighted count}."""
    if question == "--by":
        return "".join(" ".join(map(str, [*key, tally[key]])) + "\n" for key in sorted(tally) if tally[key])
    if question in ("--min", "--max", "--at-min", "--at-max"):
        best = (min if question.endswith("min") else max)(tally, default=None)
        if question.startswith("--at"):
            return f"{tally.get(best, 0)}\n"
        return "none\n" if best is None else f"{best[0]}\n"
    return f"{sum(v * (k[0] if question else 1) for k, v in tally.items())}\n"


def square_problem(args, names=None, walls=()):
    options = square.read_options([str(a) for a in args])
    return square.Problem(options.words[0], options, names or {}, walls)


def square_answer(args, names=None, steps=USUAL_STEPS, walls=()):
    with effort(steps):
        problem = square_problem(args, names, walls)
        o = problem.options
        return printed(problem.tally(), "--by" if o.by else o.summary and "--" + o.summary[0])

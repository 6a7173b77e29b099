"""The planner's choice, beside the best method that could be named."""

import json
import math

from measure import Bench, require_agreement, show


def run(bench: Bench) -> None:
    shapes = [f"{m}x{n}" for m in (2, 3, 6, 12, 20, 50, 200) for n in (20, 200, 2000, 20000, 10**6) if m * n <= 2 * 10**7]
    shapes += [f"{m}x{n} --hole 2,2 --hole 2,3" for m in (4, 10, 16, 22) for n in (30, 300, 3000)]
    shapes += [f"{m}x{n} --wrap {wrap}" for m, n in [(4, 400), (12, 12), (40, 40)] for wrap in ("cylinder", "torus")]
    shapes += [f"{m}x{n} --mod 10^9+7" for m in (3, 10, 300) for n in (300, 10**9)]
    worst = (0.0, "", "", "")
    for shape in shapes:
        lines = [shape]
        for method in ("formula", "transfer", "determinant", "recurrence"):
            told = bench.explain(f"{shape} --method {method}")
            if told and (json.loads(told)["seconds"] or math.inf) < 1:
                lines.append(f"{shape} --method {method}")
        runs = bench.measure(*map(bench.tilecount, lines), seconds=0.1, least=3)
        require_agreement(shape, *runs)
        best, line = min(zip(runs, lines), key=lambda pair: pair[0].wall)
        worst = max(worst, (runs[0].wall / best.wall, shape, show(runs[0]), f"{line.split()[-1]}: {show(best)}"))
    bench.row(f"`auto`, worst of {len(shapes)} shapes: `{worst[1]}`", worst[2], worst[3], worst[0], "<= 1.5")

"""How near --explain comes to the time and the memory of a run."""

import json

from measure import Bench, show_bytes, show_seconds


def run(bench: Bench) -> None:
    for line in ["16000x16008", "30x30 --method transfer", "24x24 --tiles monomino,domino", "401x401 --hole 201,201"]:
        told = json.loads(bench.explain(line))
        (run,) = bench.measure(bench.tilecount(line), seconds=0)
        for said, found, form, target in [(told["seconds"], run.wall, show_seconds, "<= 2"),
                                          (told["bytes"], run.peak_bytes, show_bytes, "<= 1.2")]:
            bench.row(f"`{line}`", form(found), f"`--explain`: {form(said)}", max(said / found, found / said), target)

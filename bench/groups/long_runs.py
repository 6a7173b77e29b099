"""What checkpoints and shards cost."""

import shlex

from measure import Bench, require_agreement, show, show_seconds


def run(bench: Bench) -> None:
    place, merge = shlex.quote(str(bench.scratch)), shlex.join(bench.tilecount("merge"))
    for line, runs in [("4000x4002", 21), ("28x28 --method transfer", 3)]:
        count = shlex.join(bench.tilecount(line))
        scripts = [count, f"rm -rf {place}/saved; {count} --checkpoint {place}/saved"]
        if line == "4000x4002":
            scripts.append(f"for k in $(seq 8); do {count} --shard $k/8 >{place}/part$k; done; {merge} {place}/part?")
        plain, saved, *sharded = bench.measure(*(["sh", "-c", script] for script in scripts), least=runs)
        require_agreement(line, plain, saved, *sharded)
        bench.row(f"`{line} --checkpoint`", show(saved), f"without: {show(plain)}", saved.wall / plain.wall, "<= 1.03")
        for parts in sharded:
            bench.row(f"`{line}` as eight shards and `merge`, CPU", show_seconds(parts.cpu),
                      f"whole: {show_seconds(plain.cpu)}", parts.cpu / plain.cpu, "<= 1.25")

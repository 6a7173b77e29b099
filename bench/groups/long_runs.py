"""What checkpoints and shards cost."""

import shlex

from measure import Bench, require_agreement, show, show_seconds

# Each job, and how many times as long it may take with a checkpoint.
JOBS = [("4000x4002", 1.03), ("28x28 --method transfer", 1.03), ("301x301 --hole 151,151", 1.2),
        ("2000x2002x1", 1.2), ("31x31 --tiles domino,monomino:1", 1.2), ("2x10^7 --tiles domino,L3", 1.2),
        ("13x12 --tiles tetrominoes", 1.2), ("9x36 --tiles trominoes --fault-free", 1.2),
        ("3x4x5 --tiles pentominoes:1", 1.2), ("seq 2nx2n 0..400", 1.2)]


def shell(script: str) -> list[str]:
    return ["sh", "-c", script]


def run(bench: Bench) -> None:
    place, merge = shlex.quote(str(bench.scratch)), shlex.join(bench.tilecount("merge"))
    for line, most in JOBS:
        count = shlex.join(bench.tilecount(line))
        plain, saved, *shards = bench.measure(shell(count), shell(f"rm -rf {place}/saved; {count} --checkpoint {place}/saved"),
                                              *(shell(f"{count} --shard {k}/2") for k in (1, 2)), seconds=1.5, least=3)
        merged = bench.first_run(shell(f"{merge} {shlex.join(str(shard.output) for shard in shards)}"))
        require_agreement(line, plain, saved, merged)
        slower = max(shards, key=lambda shard: shard.wall)
        bench.row(f"`{line} --checkpoint`", show(saved), f"without: {show(plain)}", saved.wall / plain.wall, f"<= {most}")
        bench.row(f"`{line}`, the slower of two shards", show(slower), f"whole: {show(plain)}",
                  slower.wall / plain.wall, "<= 1.2")

    line = JOBS[0][0]
    count = shlex.join(bench.tilecount(line))
    plain, parts = bench.measure(
        shell(count), shell(f"for k in $(seq 8); do {count} --shard $k/8 >{place}/part$k; done; {merge} {place}/part?"), least=21)
    require_agreement(line, plain, parts)
    bench.row(f"`{line}` as eight shards and `merge`, CPU", show_seconds(parts.cpu), f"whole: {show_seconds(plain.cpu)}",
              parts.cpu / plain.cpu, "<= 1.25")

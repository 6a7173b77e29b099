"""Rows that set tilecount beside another program."""

from measure import HERE, Bench, Measurement, require_agreement, show, show_seconds


def gp(bench: Bench, call: str) -> list[str]:
    script = bench.scratch / f"call{len(list(bench.scratch.glob('call*')))}.gp"
    script.write_text(f"{call};\nquit\n")
    settings = ["--default", "nbthreads=1", "--default", "parisize=256M", "--default", "parisizemax=8G"]
    return ["gp", "-q", "-f", *settings, str(HERE / "peers.gp"), str(script)]


def race(bench: Bench, line: str, name: str, peer: list[str], target: str) -> list[Measurement]:
    ours, theirs = bench.measure(bench.tilecount(line), peer)
    require_agreement(line, ours, theirs)
    job = line.replace(f"{bench.scratch}/", "")
    bench.row(f"`{job}`", show(ours), f"{name}: {show(theirs)}", theirs.wall / ours.wall, target)
    return [ours, theirs]


def beside_printing(bench: Bench, line: str, target: str) -> None:
    (ours,) = bench.measure(bench.tilecount(line))
    (printer,) = bench.measure(bench.peer("gmp_print", str(ours.output)), seconds=0)
    seconds = float(printer.text())
    bench.row(f"`{line}`", show(ours), f"GMP printing it: {show_seconds(seconds)}", ours.wall / seconds, target)

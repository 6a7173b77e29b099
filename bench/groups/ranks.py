"""What more MPI ranks gain in time and in memory."""

import os

from measure import Bench, require_agreement, show, show_bytes


def run(bench: Bench) -> None:
    if not (bench.build / "tilecount-mpi").exists():
        print("| `tilecount-mpi` | not built: configure `--with-mpi` | | | |")
        return
    launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader"]
    if os.geteuid() == 0:
        launcher.append("--allow-run-as-root")
    line = "14x14 --tiles tetrominoes"
    two, four, one = bench.measure(*([*launcher, "-n", count, str(bench.build / "tilecount-mpi"), *bench.tilecount(line)[1:]]
                                     for count in ("2", "4")), bench.tilecount(line), least=3)
    require_agreement(line, two, four, one)
    bench.row(f"`{line}`, two ranks", show(two), f"one process: {show(one)}", one.wall / two.wall, ">= 1.5")
    # GNU time gives the peak of the largest process.
    bench.row("the same, memory of the largest of four ranks", show_bytes(four.peak_bytes), show_bytes(one.peak_bytes),
              four.peak_bytes / one.peak_bytes, "<= 0.35")

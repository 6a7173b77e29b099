"""What is written out and read again."""

import json
import os
import re
import shutil
import signal
import subprocess
import time

from oracles.effort import Skip
from problems import MODULI, TILE_SETS, random_options


def terms(tester, rng):
    """seq and table through verify, with and without a spoiled term, and through shards and checkpoints."""
    tiles, is_table = rng.choice(TILE_SETS[:24]), rng.random() < 0.3
    args = ["--tiles", tiles] + random_options(rng, [2, 2], tiles, rng.randint(0, 2), [
        "where", "weight", "tatami", "maximal", "fault", "classes", "by", "summary", "wrap"])
    args += ["--mod", rng.choice(MODULI[5:])] * (rng.random() < 0.2)
    family = "mxn" if is_table else rng.choice(["2xn", "3xn", "nxn", "2x2n", "nx3"])
    span = f"{rng.choice([0, 1])}..{4 if family == 'nxn' else 7}"
    command = ["table", family, "1..4", "1..4"] if is_table else ["seq", family, span]
    command += [*args, "--format", rng.choice(["plain", "csv", "json", "bfile", "tsv", "markdown", "latex"])]
    out = tester.run(command)
    if not out:
        raise Skip("refused")
    check = ["verify", tester.file("terms.txt", out), family, *args]
    status, said, err = tester.call(check)
    if status == 2:
        tester.note_refusal(command, f"verify: {err}")
    else:
        tester.same(command, 0, status, "verify of what this prints: " + (said + err)[:200])
        number = list(re.finditer(r"\d+", out))[-1:]
        if number and status == 0 and not out.rstrip(' "}|\\\n').endswith("none") and "latex" not in command:
            tester.file("terms.txt", out[:number[0].start()] + str(int(number[0][0]) + 1) + out[number[0].end():])
            # The short limit keeps the search for a shift quick, but may leave a slow term unchecked.
            status = tester.call(check + ["--time-limit", "0.2"])[0]
            if status == 5:
                status = tester.call(check + ["--time-limit", "2"])[0]
            tester.same(command, 1, status, "verify with the last term spoiled")
    parts = [tester.run(command + ["--shard", f"{k}/3"]) for k in (2, 3, 1)]
    if all(parts):
        tester.expect(["merge", tester.file("parts", "".join(parts))], out, f"shards of {command}")
    saved = os.path.join(tester.folder, "saved")
    shutil.rmtree(saved, ignore_errors=True)
    for _ in range(2):
        tester.expect(command + ["--checkpoint", saved], out)
    other = command + rng.choice([["--weight", "3"], ["--where", "r+c!=3"], ["--hole", "1,1"], ["--orient", "fixed"]])
    fresh = tester.run(other)
    if fresh:
        tester.expect(other + ["--checkpoint", saved], fresh, "a checkpoint of another problem")


KILLED_JOBS = [
    "18x18 --tiles L3,1x1", "15x40 --tiles L3,1x1 --weight 1x1:0-3", "13x18 --tiles L3,1x1 --by 1x1",
    "17x17 --tiles L3,1x1 --total 1x1", "17x18 --tiles L3,1x1 --at-min 1x1", "19x19 --tiles L3,1x1 --mod 2^64",
    "20x20 --tiles 1x1,domino", "24x24 --method transfer", "24x26 --method transfer --mod 10^9+7", "900x902",
    "seq 14xn 1..70 --tiles L3,1x1", "seq nxn 1..17 --tiles L3,1x1", "seq 11xn 1..24 --tiles L3,1x1 --by 1x1 --format csv",
    "16x16 --tiles L3,1x1 --up-to-symmetry", "12x13 --tiles L3,1x1 --fault-free", "table 10..15 10..18 --tiles L3,1x1",
    "14x16 --tiles L3,1x1 --weight 10^6+r*c", "seq 16xn 2..60:3 --tiles 1x1,domino --weight 1+c%2 --where r>1||c%3",
    "12x14 --tiles 1x1,domino --maximal --max pieces", "80x80 --hole 3,3 --hole 3,4", "17x17 --tiles L3,1x1 --mod 251"]


def kills(tester, rng):
    """Kills and damage under --checkpoint, and resuming with other threads, memory and kernels. It goes by the clock."""
    job = rng.choice(KILLED_JOBS).split()
    began = time.time()
    expected = tester.run(job, 6)
    length = time.time() - began
    if expected is None:
        raise Skip("refused")
    plan = json.loads(tester.run(job + ["--explain", "--format", "json"]).splitlines()[0]) if job[0][0].isdigit() else {}
    saved, story = os.path.join(tester.folder, "saved"), []
    shutil.rmtree(saved, ignore_errors=True)
    for attempt in range(7):
        extra = ["--threads", str(rng.choice([1, 1, 2]))]
        if plan.get("bytes") and attempt < 6 and rng.random() < 0.4:
            extra += ["--memory", str(int(plan["bytes"] * rng.uniform(0.4, 1)))]
        command, kernel = [*job, "--checkpoint", saved, *extra], rng.choice(["avx2", "avx2", "none"])
        with subprocess.Popen([tester.binary, *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                              env={**os.environ, "TILECOUNT_SIMD": kernel}) as child:
            try:
                out, err = child.communicate(timeout=length * rng.uniform(0.15, 0.6) if attempt < 6 else 60)
            except subprocess.TimeoutExpired:
                child.send_signal(rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM]))
                out, err = child.communicate()
                tester.stats["kills"] += 1
        story.append(f"{extra} {kernel} -> {child.returncode}")
        if child.returncode == 0:
            tester.same(command, expected, out, str(story))
            return
        if child.returncode in (1, 2, 4) or child.returncode in (-signal.SIGSEGV, -signal.SIGABRT):
            tester.fault(command, "a resumed run", err, str(story))
        tester.same(command, True, expected.startswith(out) and out[-1:] in ("", "\n"), "output is a prefix in whole lines")
        files = sorted(os.path.join(saved, f) for f in (os.listdir(saved) if os.path.isdir(saved) else []))
        tester.stats["snapshots seen"] += any("snapshot" in f for f in files)
        files = [f for f in files if os.path.getsize(f) > 16]
        if files and rng.random() < 0.3:
            path, how = rng.choice(files), rng.choice(["flip", "cut", "zero", "append"])
            with open(path, "r+b") as file:
                at = file.seek(rng.randrange(os.path.getsize(path) - 8) & rng.choice([-1, -8]))
                byte = file.read(1)[0]
                file.seek(0, os.SEEK_END) if how == "append" else file.seek(at)
                file.truncate() if how == "cut" else file.write(bytes([byte ^ 1 << rng.randrange(8)] if how == "flip" else 8))
            tester.stats["files damaged"] += 1
            story.append(f"{how} {os.path.basename(path)} at {at}")

"""Runs tilecount, and records how its answers compare."""

import collections
import os
import re
import shlex
import signal
import subprocess

from answers import reduced
from problems import MODULI

OK, INVALID, PAST_A_LIMIT, INTERRUPTED, TOO_SLOW = 0, 2, 3, 5, 124
ADDRESS_SPACE = 4 << 30

# Each problem is run under one of these in turn, as additions to the environment. A setting that
# forces a threshold of the product belongs here, once for each way.
ROUTES = [
    {},
    {"TILECOUNT_SIMD": "none"},
    {"TILECOUNT_SIMD": "avx2"},
    {"TILECOUNT_THRESHOLDS": "huge_block=1,straight_length=1,straight_ratio=0,small_period=0,shortest_strip=4,dense_arcs=0"},
    {"TILECOUNT_THRESHOLDS": "listed_cells=0,straight_length=1000000000,straight_ratio=1000000,small_period=1000000,"
                             "digit_steps=0"},
    {"TILECOUNT_THRESHOLDS": "sieved_states=0,paged_states=0,page_bits=2,block_bytes=256,leaf_states=4,padded_states=1000000000"},
    {"TILECOUNT_THRESHOLDS": "sieved_states=1000000000,one_sweep_bytes=0,padded_states=1000000000"},
]


class Tester:
    def __init__(self, binary, folder):
        self.binary, self.folder = binary, folder
        self.label, self.route = "", {}  # of the problem in hand
        self.stats = collections.Counter()
        self.refusals = {}  # one command for each kind of message

    def file(self, name, text):
        path = os.path.join(self.folder, name)
        with open(path, "w") as out:
            out.write(text)
        return path

    def shown(self, args):
        return shlex.join([*(f"{name}={value}" for name, value in self.route.items()), "tilecount", *map(str, args)])

    def call(self, args, seconds=2):
        """The exit status, output and messages of a run of at most this much CPU time."""
        args = [str(a) for a in args]
        if "--threads" not in args and args[0] not in ("export", "merge", "identify"):
            args += ["--threads", "1"]
        done = subprocess.run(["prlimit", "--core=0", f"--cpu={seconds}:", f"--as={ADDRESS_SPACE}", self.binary, *args],
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=100 * seconds,
                              env={**os.environ, "OMP_WAIT_POLICY": "passive", **self.route})
        if done.returncode == -signal.SIGXCPU:
            self.stats["too slow"] += 1
            if "--method" not in args:
                print(f"SLOW {self.label}: {self.shown(args)}", flush=True)
            return TOO_SLOW, "", ""
        return done.returncode, done.stdout, done.stderr

    def note_refusal(self, args, message):
        self.stats["refusals"] += 1
        self.refusals.setdefault(re.sub(r"\S*\d\S*", "#", message.strip())[:110], self.shown(args))

    def run(self, args, seconds=2):
        """The output, or None if tilecount refuses. A crash or a failed check is a fault."""
        status, out, err = self.call(args, seconds)
        if status in (INVALID, PAST_A_LIMIT):
            self.note_refusal(args, err)
        elif status not in (OK, INTERRUPTED, TOO_SLOW):
            self.fault(args, "exit 0", f"exit {status}: {err}")
        return out if status == OK else None

    def fault(self, args, expected, got, note=""):
        self.stats["faults"] += 1
        print(f"FAULT {self.label} {note}\n  {self.shown(args)}\n"
              f"  expected {str(expected)[:300]!r}\n  got      {str(got)[:300]!r}", flush=True)

    def same(self, args, expected, got, note=""):
        self.stats["comparisons"] += 1
        if expected != got:
            self.fault(args, expected, got, note)
        return expected == got

    def expect(self, args, expected, note=""):
        """False if tilecount prints something else. It may refuse."""
        got = self.run(args)
        if got is None:
            return True
        if "--by" in args and "--mod" in args and args[0] not in ("seq", "table"):
            expected, got = without_zero_lines(expected), without_zero_lines(got)
        return self.same(args, expected, got, note)

    def by_every_method(self, rng, args, expected):
        if not self.expect(args, expected):
            return
        ways = [["--method", "transfer"], ["--method", "transfer", "--alternate-sweep"], ["--method", "determinant"],
                ["--method", "puzzle", "--time-limit", "0.3"], ["--method", "formula"],
                ["--memory", rng.choice(["100K", "300K", "1M"])], ["--threads", "2"]]
        for way in [*rng.sample(ways, 4), ["--method", "backtrack", "--time-limit", "0.2"]]:
            self.expect(args + way, expected)
        if not {"--mod", "--min", "--max"} & set(args):
            modulus = rng.choice(MODULI)
            self.expect(args + ["--mod", modulus], reduced(expected, modulus))


def without_zero_lines(text):
    """A line of one count under --by names its k, so one whose residue is 0 may be left out."""
    return re.sub(r"(?m)^(-?\d+ )+0\n", "", text)

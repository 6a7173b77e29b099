"""The package as a user meets it."""

import doctest
import importlib.util
import itertools
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import tilecount

SOURCE = Path(__file__).resolve().parents[2]


class Matrix:
    """All that a matrix needs."""

    def __init__(self, *rows):
        self.rows, self.shape = rows, (len(rows), len(rows[0]))

    def __getitem__(self, place):
        return self.rows[place[0]][place[1]]


def python(*arguments, **environment):
    return subprocess.run([sys.executable, "-B", *arguments], capture_output=True, text=True, env={**os.environ, **environment})


def load_tests(loader, tests, pattern):
    for name in ("", "._counts", "._terms", "._tilings"):
        tests.addTests(doctest.DocTestSuite(f"tilecount{name}", extraglobs=vars(tilecount)))
    for page in ("python.md", "recipes.md"):
        if page == "python.md" or importlib.util.find_spec("networkx"):
            tests.addTests(doctest.DocFileSuite(str(SOURCE / "doc" / page), module_relative=False))
    return tests


class Package(unittest.TestCase):
    def test_counts(self) -> None:
        self.assertEqual(tilecount.count("9x12", tiles="trominoes"), 20574308184277971)
        self.assertEqual(tilecount.count("6x10", tiles="pentominoes:1", up_to_symmetry=True), 2339)
        self.assertEqual(tilecount.count("8x8", hole=[(1, 1), "8,8"]), 0)
        self.assertEqual(tilecount.count("2x4", by="horizontal"), {0: 1, 2: 3, 4: 1})
        self.assertEqual(tilecount.count("1x2", weight=-3), -3)
        self.assertIsNone(tilecount.count("3x3", min="pieces"))

    def test_integers_pass_the_decimal_limit(self) -> None:
        a, b = 1, 1
        for _ in range(50000):
            a, b = b, a + b
        self.assertTrue(tilecount.count("2x50000") == a)
        self.assertTrue(tilecount.count("2x50000", mod=7**6000) == a % 7**6000)

    def test_sequences_and_tables(self) -> None:
        terms = tilecount.seq("3x2n", range(10**6))
        self.assertEqual([next(terms) for _ in range(4)], [1, 3, 11, 41])
        self.assertEqual(tilecount.table(range(1, 3), range(1, 4)), [[0, 1, 0], [1, 2, 3]])
        self.assertEqual(tilecount.table("2mx2n", range(2, 3), range(2, 4)), [[36, 281]])
        self.assertEqual(tilecount.recurrence("3x2n")["signature"], [4, -1])

    def test_a_sequence_takes_any_integers(self) -> None:
        self.assertEqual(list(tilecount.seq("2xn", [1, 2, 3, 5, 7, 7, 4])), [1, 2, 3, 8, 21, 21, 5])
        self.assertEqual(list(tilecount.seq("2xn", range(4, 1, -1))), [5, 3, 2])
        self.assertEqual(list(tilecount.seq("2xn", [])), [])
        self.assertEqual(list(tilecount.seq("2xn", itertools.count(9), max_digits=2)), [55, 89])
        self.assertRaises(TypeError, tilecount.seq, "2xn", 5)
        self.assertRaises(TypeError, tilecount.seq, "2xn", [1.5])
        self.assertRaises(ValueError, list, tilecount.seq("2xn", [-1]))

    def test_a_sequence_stops_before_a_long_term(self) -> None:
        self.assertEqual(list(tilecount.seq("A004003", max_digits=4)), [1, 2, 36, 6728])
        self.assertEqual(list(tilecount.seq("1x2n", range(9), weight=10, max_digits=2)), [1, 10])
        self.assertEqual(len(list(tilecount.seq("1x2n", weight=10))), 1000)
        self.assertRaises(ValueError, tilecount.seq, "2xn", max_digits=0)

    def test_a_triangle_keeps_n_up_to_m(self) -> None:
        self.assertEqual(tilecount.table(range(1, 5), range(2, 5), triangle=True), [[], [2], [3, 0], [5, 11, 36]])

    def test_a_recurrence_takes_a_statistic_and_a_start(self) -> None:
        self.assertEqual(tilecount.recurrence("2xn", by="horizontal")["denominator"], [[1], [-1], [0, 0, -1]])
        self.assertEqual(tilecount.recurrence("2xn", start=3)["numerator"], [0, 0, 0, 3, 2])

    def test_a_recurrence_has_its_growth_and_factors(self) -> None:
        self.assertEqual(tilecount.recurrence("2xn")["growth"], "1.618033988749894")
        self.assertIsNone(tilecount.recurrence("2xn")["factored"])
        self.assertEqual(tilecount.recurrence("6xn")["factored"],
                         "(1 - 8*x^2 - 2*x^3 + 8*x^4 - x^6)/((1 - x^2)*(1 - x - 19*x^2 - 11*x^3 + 19*x^4 - x^5 - x^6))")

    def test_each_function_refuses_the_options_that_its_command_does(self) -> None:
        def options_of(command: str) -> set[str]:
            text = subprocess.run([os.environ["TILECOUNT"], command, "--help"], capture_output=True, text=True, check=True).stdout
            return set(re.findall(r"^  --([a-z-]+)", text, re.MULTILINE))

        calls: dict[str, Callable[..., Any]] = {
            "seq": lambda **options: list(tilecount.seq("2xn", range(2), **options)),
            "table": lambda **options: tilecount.table(range(2), range(2), **options),
            "solve": lambda **options: tilecount.solve("2x3", **options),
            "sample": lambda **options: tilecount.sample("2x3", **options),
            "recurrence": lambda **options: tilecount.recurrence("2xn", **options)}
        only_of_the_command = {"explain", "ranks", "shard", "format", "output"}
        for command, function in calls.items():
            refused = options_of("count") - options_of(command) - only_of_the_command
            self.assertTrue(refused, command)
            for name in refused if command in ("solve", "sample") else refused | {"m", "n"}:
                keyword = name.replace("-", "_")
                with self.assertRaisesRegex(tilecount.InvalidError, f"^{keyword} does not apply to {command}$"):
                    function(**{keyword: 1})

    def test_m_and_n_choose_a_member_of_a_family(self) -> None:
        self.assertEqual(tilecount.count("mxn", m=2, n=4), 5)
        self.assertEqual(tilecount.count("A004003", n=3), 6728)
        self.assertRaisesRegex(ValueError, "has no n", tilecount.count, "2x3", n=4)
        self.assertRaisesRegex(ValueError, "has no m", tilecount.solve, "2xn", m=3, n=4)

    def test_a_switch_is_on_or_off(self) -> None:
        self.assertEqual([tilecount.count("4x4", tatami=value) for value in (0, 1)], [36, 2])
        self.assertIsNotNone(tilecount.solve("2x2", check=0))
        self.assertRaisesRegex(ValueError, "True or False", tilecount.count, "2x2", check="no")
        self.assertRaisesRegex(ValueError, "needs a value", tilecount.count, "2x2", checkpoint=True)

    def test_tilings(self) -> None:
        self.assertIsNone(tilecount.solve("3x3"))
        tiling = tilecount.sample("1x4", seed=1)
        self.assertEqual((tiling.pieces, str(tiling)), ([[0, 0, 1, 1]], "<><>"))
        self.assertIn("<svg", tilecount.sample("hexagon:3")._repr_svg_() or "")

    def test_errors(self) -> None:
        self.assertRaisesRegex(ValueError, "Q7", tilecount.count, "8x8", tiles="Q7")
        self.assertRaisesRegex(ValueError, "colour", tilecount.count, "8x8", colour="red")
        self.assertRaises(tilecount.LimitError, tilecount.count, "60x60", method="transfer")

    def test_an_interrupt_stops_the_count(self) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        before = threading.active_count()
        interrupt = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
        interrupt.start()
        with self.assertRaises(KeyboardInterrupt):
            tilecount.count("10x10", method="backtrack", threads=1)
        interrupt.join()
        self.assertEqual(threading.active_count(), before)

    def test_a_checkpoint_is_free_as_soon_as_its_count_is_left(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for _ in range(10):
                terms = tilecount.seq("2nx2n", range(400), checkpoint=folder, threads=1)
                self.assertEqual(list(itertools.islice(terms, 4)), [1, 2, 36, 6728])
                del terms

    def test_an_iterator_left_at_exit_does_not_hold_python_up(self) -> None:
        script = "import tilecount; t = tilecount.tilings(10, 10); print(len(next(t).tiles))"
        self.assertEqual(python("-c", script).stdout, "50\n")

    def test_a_board_may_be_its_sizes(self) -> None:
        self.assertEqual([tilecount.count(2, 3, 4), tilecount.count([2, 4]), tilecount.count(board="2x2")], [1845, 5, 2])
        self.assertEqual(tilecount.sample("6x6", 5), tilecount.sample(6, 6, seed=5))
        self.assertRaises(TypeError, tilecount.count, 8)
        self.assertRaises(TypeError, tilecount.count, 2.5, 2)
        self.assertRaisesRegex(ValueError, "negative", tilecount.count, -2, 2)
        self.assertRaisesRegex(ValueError, "has no n", tilecount.count, "8x8", 2)

    def test_a_graph_may_be_its_edges_or_a_matrix(self) -> None:
        self.assertEqual(tilecount.count(graph=itertools.combinations(range(6), 2)), 15)
        self.assertEqual(tilecount.count(graph=[[0, 1, 10**17], [1, 2], [2, 3, {"weight": 2.0}], [3, 0]]), 2 * 10**17 + 1)
        self.assertEqual(tilecount.count(graph=[("a b", 1), ("a b", 1)]), 2)
        self.assertEqual(tilecount.count(graph=[]), 1)
        self.assertEqual(tilecount.count(graph=Matrix([0, 3], [3, 0])), 3)
        self.assertEqual(tilecount.count(graph=Matrix([1, 2], [3, 4]), graph_format="biadjacency"), 10)
        self.assertEqual(list(tilecount.seq(graph=[(0, 1)], layers="n", indices=range(1, 5))), [1, 2, 3, 5])
        self.assertEqual(tilecount.solve(graph=[("x", (1, 2))]).cells, [["x", (1, 2)]])
        self.assertRaisesRegex(ValueError, "biadjacency", tilecount.count, graph=Matrix([1, 2], [3, 4]))
        self.assertRaisesRegex(ValueError, "whole", tilecount.count, graph=[(0, 1, 0.5)])
        self.assertRaisesRegex(ValueError, "an edge is", tilecount.count, graph=[[0, 1, 1, 0]])

    def test_an_edge_given_from_both_ends_is_one_edge(self) -> None:
        with self.assertWarns(UserWarning):
            self.assertEqual(tilecount.count(graph=[(0, 1), (1, 0), (2, 3), (3, 2)]), 1)

    @unittest.skipUnless(importlib.util.find_spec("networkx"), "networkx is absent")
    def test_a_graph_may_come_from_networkx(self) -> None:
        import networkx as nx

        self.assertEqual(tilecount.count(graph=nx.petersen_graph()), 6)
        self.assertEqual(tilecount.count(graph=nx.grid_2d_graph(8, 8)), 12988816)
        self.assertEqual(tilecount.count(graph=nx.MultiGraph([(0, 1, {"weight": 3}), (1, 0, {"weight": 3})])), 6)
        self.assertEqual(tilecount.count(graph=nx.empty_graph(2)), 0)
        self.assertEqual(tilecount.count(graph=nx.empty_graph(3), tiles="monomino,domino"), 1)
        self.assertRaisesRegex(ValueError, "undirected", tilecount.count, graph=nx.DiGraph([(0, 1)]))

    def test_a_region_may_be_cells_rows_or_truth_values(self) -> None:
        ring = {(row, col) for row in range(-1, 2) for col in range(4, 7)} - {(0, 5)}
        bits = [[1, 1, 1], [1, 0, 1], [1, 1, 1]]
        for region in (ring, sorted(ring), ["###", "# #", "###"], bits, Matrix(*bits)):
            self.assertEqual(tilecount.count(region=region, cells="#" if region == ["###", "# #", "###"] else None), 2)
        self.assertEqual({cell for piece in tilecount.solve(region=ring).cells for cell in piece}, ring)
        self.assertEqual(tilecount.count(region=set(itertools.product(range(2), repeat=3))), 9)
        self.assertEqual(tilecount.count(region={(0, 0), (0, 1), (2, 0), (2, 1)}), 1)
        self.assertEqual(tilecount.count(region=set()), 1)
        self.assertRaisesRegex(ValueError, "set of tuples", tilecount.count, region=[(0, 1), (1, 1)])

    def test_a_path_may_be_any_that_the_system_allows(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            name = os.fsencode(folder) + b"/caf\xe9 'x'.txt"
            Path(os.fsdecode(name)).write_text("####\n####\n")
            for path in (name, os.fsdecode(name), Path(os.fsdecode(name))):
                self.assertEqual(tilecount.count(region=path), 5)

    def test_every_tiling_is_listed(self) -> None:
        self.assertEqual(len({tiling.text for tiling in tilecount.tilings(4, 4)}), 36)
        self.assertEqual(len(list(tilecount.tilings(4, 4, start=35, limit=5))), 2)
        self.assertEqual(len(list(tilecount.tilings(2, 100, start=tilecount.count(2, 100)))), 1)

    def test_probabilities_are_fractions(self) -> None:
        self.assertEqual(sum(tilecount.probabilities(4, 6).values()), 12)
        square = tilecount.probabilities(graph=[("a", "b", 2), ("b", "c"), ("c", "d"), ("d", "a")])
        self.assertEqual((square["a", "b"], square["a", "d"]), (Fraction(2, 3), Fraction(1, 3)))

    def test_terms_are_verified_and_identified(self) -> None:
        self.assertTrue(tilecount.verify([3, 11], "3x2n", start=1))
        found = tilecount.verify([1, 3, None, 42], "3x2n")
        self.assertEqual((bool(found), found.right, found.wrong, found.unchecked), (False, 2, 1, 1))
        self.assertTrue(tilecount.verify([1, 1, 2, 1, 6, 4], "3x2n", by="vertical", k="0..2n:2"))
        with tempfile.NamedTemporaryFile("w") as file:
            print("A999999 ,2,1000003,5,77777,9,12,", file=file, flush=True)
            matches = tilecount.identify([2, 1000003, 5, 77777], stripped=file.name)
        self.assertEqual([match.name for match in matches], ["A999999"])
        self.assertEqual(tilecount.identify([2, 1000003, 5, 77777, 9]), [])

    def test_a_brief_count_agrees_with_one_on_a_thread(self) -> None:
        for options in ({}, {"by": "-1"}, {"by": ["horizontal", "r - 2"]}, {"by": "horizontal", "mod": 2}, {"min": "pieces"}):
            for board in ("4x4", "3x3", "0x2"):
                self.assertEqual(tilecount.count(board, **options), tilecount.count(board, time_limit=0, **options))

    def test_layouts(self) -> None:
        self.assertEqual(tilecount.count(12, 12, significant=4), "5.306e16")
        self.assertEqual(list(tilecount.seq("2xn", [2], by="horizontal", k="0..n+1")), [{0: 1, 1: 0, 2: 1, 3: 0}])
        self.assertEqual(tilecount.table(range(8, 9), range(8, 9), significant=2), [["1.3e7"]])

    def test_a_forecast_counts_nothing(self) -> None:
        self.assertAlmostEqual(tilecount.explain(1000, 1000)["digits"], 126494, delta=2000)
        self.assertIn("limit", tilecount.explain(60, 60, method="transfer")["limit"])
        self.assertGreater(tilecount.explain("aztec:2000", command="sample")["seconds"], 0)
        self.assertGreaterEqual(tilecount.explain("6xn", command="recurrence")["bound"], 8)
        self.assertRaises(tilecount.InvalidError, tilecount.explain, 6, 6, tiles="L3", method="formula")

    def test_a_missing_library_is_named(self) -> None:
        self.assertRegex(python("-c", "import tilecount", TILECOUNT_LIBRARY="/absent.so").stderr, "ImportError.*/absent.so")

    def test_the_example_prints_a_long_count(self) -> None:
        self.assertEqual(python(SOURCE / "examples" / "count.py", "200x200").stdout.strip(),
                         subprocess.check_output([os.environ["TILECOUNT"], "200x200"], text=True).strip())


if __name__ == "__main__":
    unittest.main()

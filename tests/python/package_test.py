"""The package as a user meets it."""

import os
import signal
import threading
import time
import unittest

import tilecount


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
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt):
            tilecount.count("10x10", method="backtrack", threads=1)
        deadline = time.monotonic() + 30
        while threading.active_count() > before and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertLessEqual(threading.active_count(), before)


if __name__ == "__main__":
    unittest.main()

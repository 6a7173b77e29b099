"""python3 count.py 9x12 --tiles trominoes"""

import sys

import tilecount

# Python prints no integer of over 4300 digits unless it is told to.
if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)

board, *words = sys.argv[1:] or ["8x8"]
print(tilecount.count(board, **{name.lstrip("-"): value for name, value in zip(words[::2], words[1::2])}))

"""python3 count.py 9x12 --tiles trominoes"""

import sys

import tilecount

board, *words = sys.argv[1:] or ["8x8"]
print(tilecount.count(board, **{name.lstrip("-"): value for name, value in zip(words[::2], words[1::2])}))

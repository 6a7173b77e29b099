"""python3 count.py '9x12 --tiles trominoes'"""

import ctypes
import sys

library = ctypes.CDLL("libtilecount.so.0")
library.tc_count_text.argtypes = [ctypes.POINTER(ctypes.c_void_p), ctypes.c_char_p, ctypes.c_char_p]
library.tc_free.argtypes = [ctypes.c_void_p]
library.tc_free.restype = None

# Python refuses to read or print an integer of over 4300 digits unless told otherwise.
if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


def count(problem: str) -> int:
    digits = ctypes.c_void_p()
    error = ctypes.create_string_buffer(1024)  # a tc_error
    if library.tc_count_text(ctypes.byref(digits), problem.encode(), error) != 0:
        raise ValueError(error.value.decode(errors="replace"))
    try:
        return int(ctypes.string_at(digits))
    finally:
        library.tc_free(digits)


if __name__ == "__main__":
    print(count(" ".join(sys.argv[1:]) or "8x8"))

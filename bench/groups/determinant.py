"""A board with a hole, beside a general determinant; and other questions that a Pfaffian answers."""

from measure import Bench
from peers import race


def run(bench: Bench) -> None:
    race(bench, "61x61 --hole 31,31", "FLINT determinant", bench.peer("flint_det", "61"), ">= 300")
    for line in ("140x140 --weight r+c", "30x30 --by 'r*(h==1)'", "200x200 --wrap klein --max 'r^2*(h==1)+c*r%17'",
                 "200x200 --up-to-symmetry --mod 10^9+7", "61x61 --wrap klein --hole 1,1"):
        bench.alone(line)

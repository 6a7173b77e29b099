"""How time and memory grow with the side of a square, as a table and a plot."""

import math

from measure import Bench, show

# The colours are Okabe and Ito's.
CURVES = [
    ("transfer", "#D55E00", "{0}x{0} --method transfer", [16, 20, 24, 28]),
    ("determinant, centre hole", "#009E73", "{0}x{0} --hole {1},{1}", [51, 101, 151, 201, 301]),
    ("formula", "#0072B2", "{0}x{0}", [250, 500, 1000, 2000, 4000, 8000]),
]
LEFT, TOP, WIDTH, HEIGHT = 60, 20, 540, 300


def place(side: float, seconds: float) -> tuple[float, float]:
    """Sides from 10 to 10^4, and times from 1 ms to 100 s."""
    return LEFT + WIDTH * (math.log10(side) - 1) / 3, TOP + HEIGHT * (2 - math.log10(seconds)) / 5


def label(x: float, y: float, text: str, anchor: str, colour: str = "black") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{text}</text>'


def axes() -> list[str]:
    parts = [label(LEFT + WIDTH / 2, TOP + HEIGHT + 40, "side of the square", "middle")]
    for side in (10, 100, 1000, 10000):
        x, y = place(side, 1e-3)
        parts += [f'<path d="M{x:.0f} {TOP}v{HEIGHT}" stroke="#ddd"/>', label(x, y + 20, str(side), "middle")]
    for power, name in enumerate(["1 ms", "10 ms", "100 ms", "1 s", "10 s", "100 s"]):
        x, y = place(10, 10.0 ** (power - 3))
        parts += [f'<path d="M{LEFT} {y:.0f}h{WIDTH}" stroke="#ddd"/>', label(x - 6, y + 4, name, "end")]
    return parts


def run(bench: Bench) -> None:
    plot = bench.build / "growth.svg"
    parts = axes()
    print("\n| Method | Side: time, memory |\n|---|---|")
    for name, colour, form, sides in CURVES:
        runs = [bench.measure(bench.tilecount(form.format(s, s // 2 + 1)), seconds=0.5)[0] for s in sides]
        print(f"| {name} | " + "; ".join(f"{s}: {show(r)}" for s, r in zip(sides, runs)) + " |", flush=True)
        points = [place(side, result.wall) for side, result in zip(sides, runs)]
        line = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>' for x, y in points]
        parts.append(label(points[-1][0], points[-1][1] - 10, name, "middle", colour))
    plot.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 630 375" font-family="sans-serif" '
        'font-size="13">\n<title>Time to count the domino tilings of a square, one thread</title>\n'
        '<rect width="630" height="375" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
    print(f"\nThe plot is {plot}")

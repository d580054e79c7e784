"""Draws each measure as a share of its target, in SVG."""
from html import escape

from bench_targets import Results, judge

WIDTH, LEFT, TOP, LINE = 860, 400, 44, 24
TARGET_WIDTH, LONGEST = 190, 2.0  # A longer bar is cut off, and says so.
MET, MISSED, INK = "#2b7bba", "#d9730d", "#222"


def x_of(share: float) -> float:
    return round(LEFT + TARGET_WIDTH * min(max(share, 0), LONGEST), 1)


def draw_chart(results: Results) -> str:
    bars = [(target, reading) for target, reading, _ in judge(results) if reading]
    height = TOP + LINE * len(bars) + 12
    shapes = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
              f'font-family="sans-serif" font-size="13" fill="{INK}">',
              f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
              '<text x="12" y="24" font-weight="bold">Share of the target: less is better</text>',
              f'<text x="{x_of(1)}" y="24" text-anchor="middle">Target</text>']
    for i, (target, reading) in enumerate(bars):
        y, share = TOP + LINE * i, reading.value / target.limit
        low, high = x_of(reading.low / target.limit), x_of(reading.high / target.limit)
        verdict = "met" if share <= 1 else "missed" if share <= LONGEST else "» missed"
        shapes += [
            f'<text x="{LEFT - 8}" y="{y + 12}" text-anchor="end">{escape(target.what)}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{x_of(share) - LEFT:.1f}" height="16" '
            f'fill="{MET if share <= 1 else MISSED}"/>',
            f'<path d="M{low} {y + 8}H{high}" stroke="{INK}"/>',
            f'<text x="{x_of(LONGEST) + 8}" y="{y + 12}">{verdict}</text>']
    shapes.append(f'<path d="M{x_of(1)} 32V{height - 8}" stroke="{INK}" stroke-dasharray="4 3"/>')
    return "\n".join([*shapes, "</svg>\n"])

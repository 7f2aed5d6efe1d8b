"""The rates as an SVG bar chart. It paints its own background, so it can be read on a page of any colour."""

from collections.abc import Mapping
from html import escape

REFERENCES = ("ceiling", "ceiling-get", "node")
WIDTH, LEFT, LONGEST_BAR, TOP, LINE = 760, 150, 520, 68, 26
STYLE = """
text { font: 14px system-ui, sans-serif; fill: #1f2328 }
.page { fill: #ffffff } .backstack { fill: #0969da } .reference { fill: #8c959f }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 }
  .page { fill: #0d1117 } .backstack { fill: #4493f8 } .reference { fill: #6e7681 }
}
"""


def draw(rates: Mapping[str, float]) -> str:
    height = TOP + LINE * len(rates) + 12
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">',
        f"<title>Accepted requests a second</title><style>{STYLE}</style>",
        f'<rect class="page" width="{WIDTH}" height="{height}" rx="6"/>',
        '<text x="16" y="28" style="font-weight: 600">Accepted requests a second</text>',
        '<text x="16" y="48">Blue is Backstack. Grey is for comparison, and stores nothing on disk.</text>',
    ]
    for index, (name, rate) in enumerate(rates.items()):
        top, length = TOP + LINE * index, round(rate / max(rates.values()) * LONGEST_BAR)
        kind = "reference" if name in REFERENCES else "backstack"
        lines += [
            f'<text x="{LEFT - 10}" y="{top + 14}" text-anchor="end">{escape(name)}</text>',
            f'<rect class="{kind}" x="{LEFT}" y="{top}" width="{length}" height="18" rx="2"/>',
            f'<text x="{LEFT + length + 8}" y="{top + 14}">{rate:,.0f}</text>',
        ]
    return "\n".join([*lines, "</svg>\n"])

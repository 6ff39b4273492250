"""Draw the results of side_by_side.py as an SVG image.

    python benchmarks/chart.py benchmarks/data/peers.json docs/images/peers.svg

The image has no background, and only middle tones, which can be read on a light page and on a dark one.
"""

import argparse
import json
from collections.abc import Iterator
from html import escape
from pathlib import Path

PANELS = [  # the figure, its title, which way is better, and how it is written
    ("evidence_at_10", "Evidence in top 10", "higher", "{:.2f}"),
    ("recall_ms", "Median search", "lower", "{:.0f} ms"),
    ("messages_per_s", "Messages/s", "higher", "{:.0f}"),
    ("cold_start_s", "Cold start", "lower", "{:.1f} s"),
    ("environment_mb", "Environment", "lower", "{:.0f} MB"),
]
INK, OURS, THEIRS = "#747c87", "#2b7de9", "#8b949e"
NAMES_WIDTH, PANEL_WIDTH, LONGEST_BAR = 130, 146, 80
TOP, ROW, BAR, LINE = 48, 26, 16, 17


def text(x: float, y: float, content: str, size: int = 13, bold: bool = False, colour: str = INK) -> str:
    weight = 600 if bold else 400
    return (
        f'<text x="{x:g}" y="{y:g}" font-size="{size}" font-weight="{weight}" fill="{colour}">{escape(content)}</text>'
    )


def label(x: float, row: int, content: str, system: str) -> str:
    ours = system == "Quoth"
    return text(x, TOP + row * ROW + BAR - 3, content, bold=ours, colour=OURS if ours else INK)


def panel(x: int, systems: dict, key: str, title: str, better: str, form: str) -> Iterator[str]:
    """Bars start at zero, and the longest fills the panel."""
    yield text(x, 18, title, bold=True)
    yield text(x, 35, f"{better} is better", size=11)
    largest = max(figures[key] for figures in systems.values()) or 1
    for row, (system, figures) in enumerate(systems.items()):
        width = round(LONGEST_BAR * figures[key] / largest, 1)
        colour = OURS if system == "Quoth" else THEIRS
        yield f'<rect x="{x}" y="{TOP + row * ROW}" width="{width}" height="{BAR}" rx="2" fill="{colour}"/>'
        yield label(x + width + 6, row, form.format(figures[key]), system)


def notes(results: dict) -> list[str]:
    count, tuned = len(results["conversations"]), len(results["quoth_tuned_on"])
    return [
        f"LoCoMo, {count} conversations, {results['questions']} questions. No LLM, the same MiniLM encoder, "
        f"{results['cores']} cores. Retrieval, not the accuracy of answers.",
        f"Quoth's ranking weights were fitted on {tuned or 'none'} of these {count} conversations.",
    ]


def in_words(systems: dict) -> str:
    return " ".join(
        f"{title}: {', '.join(f'{system} {form.format(figures[key])}' for system, figures in systems.items())}."
        for key, title, _, form in PANELS
    )


def draw(results: dict) -> str:
    systems, footer = results["systems"], notes(results)
    below = TOP + len(systems) * ROW + LINE
    width, height = NAMES_WIDTH + len(PANELS) * PANEL_WIDTH, below + len(footer) * LINE - 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'role="img" font-family="system-ui, Helvetica, Arial, sans-serif">',
        f"<title>{escape(in_words(systems))}</title>",
        *(label(0, row, f"{name} {figures['version']}", name) for row, (name, figures) in enumerate(systems.items())),
        *(part for n, shown in enumerate(PANELS) for part in panel(NAMES_WIDTH + n * PANEL_WIDTH, systems, *shown)),
        *(text(0, below + n * LINE, note, size=11) for n, note in enumerate(footer)),
        "</svg>\n",
    ]
    return "\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("image", type=Path)
    args = parser.parse_args()
    args.image.parent.mkdir(parents=True, exist_ok=True)
    args.image.write_text(draw(json.loads(args.results.read_text())))


if __name__ == "__main__":
    main()

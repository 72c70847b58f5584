"""Draws time against particle count: plot_scaling.py RESULTS.json PICTURE.png.

The results are those of `tumble bench --json`.
"""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt

CASES = {"pile": "spheres", "chute": "grains", "dam": "liquid", "frame": "spheres, sorted and drawn"}


def main(results: Path, picture: Path) -> None:
    report = json.loads(results.read_text(encoding="utf-8"))
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    for case, what in CASES.items():
        rows = [row for row in report["results"] if row["case"] == case]
        counts, times = ([row[key] for row in rows] for key in ("particles", "us"))
        axes.loglog(counts, times, "-o", label=f"{case}: {what}")
    axes.set(title=report["device"], xlabel="particles", ylabel="µs a step")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

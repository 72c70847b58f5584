"""Draws the validation page's plots: plot_validation.py RESULTS.csv FOLDER.

The tests append rows of plot, series, x, ours and reference to the file that TUMBLE_RESULTS names.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from typing import Literal, NamedTuple

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

Points = list[tuple[float, float, float]]


class Plot(NamedTuple):
    name: str
    title: str
    x: str
    y: str
    reference: str
    legend: Literal["best", "center right"] = "best"


def height(probe: str) -> Plot:
    return Plot(probe, f"Kleefsman, {probe}", "time (s)", "height (m)", "measured")


PAGES = {
    "grains": [
        Plot("collision", "Two spheres", "time (ms)", "spin (rad/s)", "LAMMPS", "center right"),
        Plot("kharaz", "Oblique rebound", "angle (°)", "tangential restitution", "measured"),
        Plot("oblique", "Chung and Ooi, test 4", "angle (°)", "tangential restitution", "published"),
        Plot("restitution", "Chung and Ooi, test 3", "restitution given", "restitution", "exact"),
        Plot("beverloo", "Hopper", "outlet (diameters)", "discharge (kg/s)", "Beverloo"),
        Plot("janssen", "Silo", "fill (kg)", "load on the floor (kg)", "Janssen, fitted"),
    ],
    "liquid": [
        Plot("still", "Still water", "time (s)", "pressure (Pa)", "ρgh"),
        Plot("poiseuille", "Poiseuille flow", "height (mm)", "speed (mm/s)", "exact"),
        Plot("drop", "Drop", "time (Rayleigh's periods)", "stretch", ""),
        Plot("front", "Martin and Moyce", "T", "Z", "measured"),
        *map(height, ["H1", "H2", "H3", "H4"]),
        Plot("P1", "Kleefsman, P1", "time (s)", "pressure (Pa)", "measured"),
    ],
}


def draw(axes: Axes, plot: Plot, series: dict[str, Points]) -> None:
    for label, points in series.items():
        x, ours, _ = zip(*sorted(points))
        axes.plot(x, ours, "-o" if len(x) < 8 else "-", linewidth=1.2, label=label)
    if plot.reference:
        x, _, theirs = zip(*(point for points in series.values() for point in points))
        axes.plot(x, theirs, "k.", markersize=6 if len(x) < 60 else 2, label=plot.reference)
    axes.set(title=plot.title, xlabel=plot.x, ylabel=plot.y)
    axes.legend(fontsize=8, frameon=False, loc=plot.legend)


def main(results: Path, folder: Path) -> None:
    data: dict[str, dict[str, Points]] = defaultdict(lambda: defaultdict(list))
    with results.open(encoding="utf-8") as file:
        for name, label, x, ours, theirs in csv.reader(file):
            data[name][label].append((float(x), float(ours), float(theirs)))
    for page, plots in PAGES.items():
        rows = len(plots) // 3
        figure = plt.figure(figsize=(12, 3.2 * rows), layout="constrained")
        for number, plot in enumerate(plots, 1):
            draw(figure.add_subplot(rows, 3, number), plot, data[plot.name])
        figure.savefig(folder / f"validation-{page}.png", dpi=90)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

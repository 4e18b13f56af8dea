"""Redraw the README's picture, from the simulated district."""

from pathlib import Path

import pandas_mastery as pm

ax = pm.datasets.simulated_district().mastery.plot.cuts()
ax.set_title("A simulated test of 20 items")
ax.figure.set_size_inches(6.4, 3.6)
ax.figure.savefig(Path(__file__).parents[1] / "images/cuts.png", dpi=100)

"""Turns a plot into an image that lives inside the page."""

import base64
import io
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Two fit side by side on paper, and one fills a phone, with their text at its natural size.
_WIDTH = 4.7


def picture(draw: "Callable[[Axes], object]", height: float = 3.9) -> str:
    """Return the address of an SVG. As an image it can run no script, whatever its labels say."""
    import matplotlib.style
    from matplotlib.figure import Figure

    settings = {"svg.fonttype": "none", "svg.hashsalt": "report", "font.size": 10}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        # The reader's browser draws the text, in fonts that have every script.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure, file = Figure((_WIDTH, height), layout="constrained"), io.BytesIO()
        ax = figure.add_subplot()
        ax.spines[["top", "right"]].set_visible(False)
        draw(ax)
        figure.savefig(file, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Type")))
    return "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()

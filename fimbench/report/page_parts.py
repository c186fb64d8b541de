"""What all pages share: the templates, and pictures that travel inside the page."""

import base64
import io
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SHARPNESS = 1.5  # image pixels for each pixel of the page
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("fimbench.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: Any) -> str:
    """A template of `report/templates`, filled in. All text is escaped."""
    return _TEMPLATES.get_template(template).render(values)


def image(figure: "Figure", description: str) -> Markup:
    """An <img> element that holds the figure."""
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=SHARPNESS * figure.dpi)
    return Markup('<img alt="{}" width="{:.0f}" src="data:image/png;base64,{}">').format(
        description, figure.bbox.width, base64.b64encode(png.getvalue()).decode()
    )

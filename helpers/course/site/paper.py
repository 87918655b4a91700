"""What the PDF needs changed in a page, once Sphinx has read it."""

from pathlib import Path

from docutils import nodes
from PIL import Image
from sphinx.application import Sphinx

_WIDEST = 1060  # Pixels: a figure of 9.5 inches at the book's resolution, and its margin.


def fit_to_paper(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Print all figures at one scale, so that their lettering agrees, and close up empty cells."""
    if app.builder.format != "latex":
        return
    for figure in doctree.findall(nodes.image):
        with Image.open(Path(app.srcdir, figure["uri"])) as picture:
            figure["width"] = f"{min(100 * picture.width // _WIDEST, 100)}%"
    for cell in doctree.findall(nodes.entry):
        if not cell.astext():
            cell.clear()  # LaTeX would give its empty paragraph a line of its own.

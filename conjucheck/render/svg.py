"""A matplotlib figure as an element of a page: small, repeatable and in the page's colours."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree import ElementTree

import matplotlib.style
from matplotlib.figure import Figure

# Okabe and Ito's blue, orange and vermilion. Shapes differ too, so no meaning rests on colour.
EXACT = "#0072b2"
SAMPLED = "#d98e00"
REJECTED = "#c43e00"
INK = "#1c2128"
MUTED = "#59636e"
RULE = "#d1d9e0"
# The page's style sheet may set these, for its dark scheme.
_VARIABLES = {
    EXACT: "--exact",
    SAMPLED: "--sampled",
    REJECTED: "--disagrees",
    INK: "--ink",
    MUTED: "--muted",
    RULE: "--rule",
}
_STYLE = {
    "text.parse_math": False,  # labels are users' text
    "svg.fonttype": "none",
    "font.size": 9,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-3, 5),
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.5,
    "savefig.transparent": True,
}
_SVG = "http://www.w3.org/2000/svg"
_XLINK = "{http://www.w3.org/1999/xlink}href"
_COORDINATES = ("d", "x", "y")


@contextmanager
def style() -> Iterator[None]:
    """Draw and export inside this. The caller's own matplotlib settings are set aside."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The browser sets the text, in fonts that have the glyph.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def inline(figure: Figure, *, prefix: str, alt: str) -> str:
    """The `<svg>` element, with ids that start with `prefix`."""
    buffer = io.BytesIO()
    figure.savefig(
        buffer, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    root = ElementTree.fromstring(buffer.getvalue())
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": alt}
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        _shrink(element)
        _recolour(element)
    _rename(root, prefix)
    return ElementTree.tostring(root, encoding="unicode")


def standalone(markup: str) -> str:
    """An element from `inline` as a file: plain SVG 1.1 on white, for slides and code hosts."""
    root = ElementTree.fromstring(markup)
    width, height = root.attrib["viewBox"].split()[2:]
    root.attrib |= {"xmlns": _SVG, "width": f"{width}pt", "height": f"{height}pt"}
    root.insert(0, ElementTree.Element("rect", width="100%", height="100%", fill="#fff"))
    for element in root.iter():
        if link := element.attrib.pop("href", None):
            element.set(_XLINK, link)
        if css := element.get("style"):
            element.set("style", re.sub(r"var\(--[\w-]+, ([^)]+)\)", r"\1", css))
    ElementTree.register_namespace("xlink", _XLINK[1:].partition("}")[0])
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def _shrink(element: ElementTree.Element) -> None:
    element.tail = None
    if element.tag != "text":
        element.text = None  # also empties matplotlib's <style>, which would reach the whole page
    for key in _COORDINATES:
        if value := element.get(key):
            element.set(key, " ".join(re.sub(r"(\.\d\d)\d+", r"\1", value).split()))
    # Thousands of markers each repeat one style, which their group can hold.
    if len(element) > 1 and all(child.get(_XLINK) for child in element):
        styles = {child.get("style", "") for child in element}
        if len(styles) == 1:
            element.set("style", styles.pop())
            for child in element:
                child.attrib.pop("style", None)


def _recolour(element: ElementTree.Element) -> None:
    if css := element.get("style"):
        for colour, variable in _VARIABLES.items():
            css = css.replace(colour, f"var({variable}, {colour})")
        element.set("style", css)


def _rename(root: ElementTree.Element, prefix: str) -> None:
    """matplotlib's ids are random, or the same in every figure: number those in use."""
    names: dict[str, str] = {}

    def renamed(old: str) -> str:
        return names.setdefault(old, f"{prefix}-{len(names)}")

    for element in root.iter():
        if link := element.attrib.pop(_XLINK, None):
            element.set("href", f"#{renamed(link.removeprefix('#'))}")
        if clip := element.get("clip-path"):
            element.set("clip-path", f"url(#{renamed(clip.removeprefix('url(#')[:-1])})")
    for element in root.iter():
        if (old := element.attrib.pop("id", None)) in names:
            element.set("id", names[old])

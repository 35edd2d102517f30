"""PDF pages and SVG drawings, drawn at the very size that is needed."""

import io
import re
import threading
from pathlib import Path
from typing import BinaryIO
from xml.etree import ElementTree

from PIL import Image

from einkpipe.errors import InputError, needs_extra
from einkpipe.picture.limits import Needed, check_size, covering, no_such_page
from einkpipe.units import millimetres

PDF_DPI = 150  # for profiles that have no size
SVG_DPI = 96
_pdfium_lock = threading.Lock()  # PDFium is not thread-safe


def draw_pdf(file: BinaryIO, name: str, page: int, needed: Needed) -> Image.Image:
    with needs_extra("documents", "Reading a PDF"):
        import pypdfium2

    try:
        with _pdfium_lock, pypdfium2.PdfDocument(file) as document:
            if page > len(document):
                raise no_such_page(name, page, len(document))
            document.init_forms()
            sheet = document[page - 1]
            across, down = sheet.get_size()
            size = covering((across * PDF_DPI / 72, down * PDF_DPI / 72), needed)
            check_size(size, name)
            scale = max(size[0] / across, size[1] / down)
            drawn: Image.Image = sheet.render(scale=scale).to_pil().crop((0, 0, *size))
            return drawn
    except pypdfium2.PdfiumError as error:
        raise InputError(f"Cannot read {name}: {error}") from error


def draw_svg(file: BinaryIO, name: str, page: int, needed: Needed) -> Image.Image:
    with needs_extra("documents", "Reading an SVG"):
        import resvg_py

    if page > 1:
        raise no_such_page(name, page, 1)
    try:
        root = ElementTree.parse(file).getroot()
        width, height = _svg_size(root)
        size = covering((width, height), needed)
        check_size(size, name)
        root.attrib.setdefault("viewBox", f"0 0 {width} {height}")
        root.attrib.update(width=str(size[0]), height=str(size[1]))
        if root.tag == "svg":  # as copied out of a web page
            root.set("xmlns", "http://www.w3.org/2000/svg")
        if isinstance(file, io.BytesIO):  # an upload or a pipe has no folder, and may name no files
            _unlink(root)
        drawn = resvg_py.svg_to_bytes(
            ElementTree.tostring(root, "unicode"),
            dpi=SVG_DPI,
            resources_dir=str(Path(name).absolute().parent),
        )
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"Cannot read {name} as SVG: {error}") from error
    return Image.open(io.BytesIO(drawn))


def _unlink(root: ElementTree.Element) -> None:
    for element in root.iter():
        for key, target in element.items():
            if key.rpartition("}")[2] == "href" and not target.strip().startswith(("#", "data:")):
                element.set(key, "#")


def _svg_size(root: ElementTree.Element) -> tuple[float, float]:
    """In CSS pixels. A drawing that states no size gets a browser's default."""
    box = [float(number) for number in re.findall(r"[^\s,]+", root.get("viewBox", "0 0 300 150"))]
    if len(box) != 4 or not (0 < box[2] < 1e12 and 0 < box[3] < 1e12):
        raise ValueError("its viewBox has no area")
    width, height = (_css_pixels(root.get(side, "")) for side in ("width", "height"))
    if width and height:
        return width, height
    scale = width / box[2] if width else height / box[3] if height else 1
    return box[2] * scale, box[3] * scale


def _css_pixels(length: str) -> float | None:
    if match := re.fullmatch(r"\s*([\d.]{1,24})(px)?\s*", length):
        return float(match[1])
    try:
        return millimetres(length) / 25.4 * SVG_DPI
    except ValueError:
        return None  # relative to a window, and there is none

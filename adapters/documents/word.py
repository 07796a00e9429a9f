"""DOCX to Markdown, by way of HTML."""

import io
import re
import zipfile
import zlib

import mammoth  # type: ignore[import-untyped]
from lxml import etree

from design_jury.adapters.documents import web_page
from design_jury.adapters.documents.limits import MAX_CHARS, MAX_DOCX_XML_BYTES, MAX_ELEMENTS, check_limit
from design_jury.adapters.documents.nesting import check_depth, too_deep
from design_jury.adapters.documents.references import unique
from design_jury.adapters.documents.word_xml import simplify
from design_jury.consensus.document import Document
from design_jury.consensus.errors import InputError

_STYLES = "\n".join(["p.Title => h1:fresh", "p[style-name='Title'] => h1:fresh"])
_STORY = re.compile(r"word/(document|footnotes|endnotes)\d*\.xml")


def read(data: bytes, name: str) -> Document:
    drawings: list[str] = []
    chunks: list[str] = []
    try:
        package = _simplified(zipfile.ZipFile(io.BytesIO(data)), name, drawings, chunks)
        html = mammoth.convert_to_html(
            package,
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(lambda image: {}),
        ).value
    except (zipfile.BadZipFile, zlib.error, EOFError, etree.XMLSyntaxError, KeyError, OSError) as error:
        raise InputError(f"{name} is cut short or damaged ({error}). Download or save it again.") from error
    document = web_page.read(html.encode(), name)
    unread = {"unread_images": unique([*document.unread_images, *drawings]), "unread_includes": unique(chunks)}
    return document.model_copy(update=unread)


def _simplified(archive: zipfile.ZipFile, name: str, drawings: list[str], chunks: list[str]) -> io.BytesIO:
    """The package's XML alone, within the limits, and in forms that mammoth reads."""
    parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
    if any(part.flag_bits & 1 for part in archive.infolist()):
        raise InputError(f"{name} is an encrypted ZIP archive. Unpack it with its password first.")
    if not any(re.fullmatch(r"word/document\d*\.xml", part.filename) for part in parts):
        raise InputError(
            f"{name} is a ZIP archive or another Office format, not a Word file. Export it as DOCX or PDF."
        )
    check_limit(name, sum(part.file_size for part in parts), MAX_DOCX_XML_BYTES, "bytes of unpacked XML")
    package, elements = io.BytesIO(), 0
    with zipfile.ZipFile(package, "w") as copy:
        for part in parts:
            with archive.open(part) as stream:
                xml = stream.read(part.file_size + 1)  # Unpacks no more than was declared.
            elements += xml.count(b"<") - xml.count(b"</")
            check_limit(name, elements, MAX_ELEMENTS, "elements")
            if _STORY.fullmatch(part.filename):
                xml = simplify(_parse(xml, name), drawings, chunks)
            copy.writestr(part.filename, xml)
    return package


def _parse(xml: bytes, name: str) -> etree._Element:
    try:
        root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in str(error):
            raise too_deep(name) from error
        raise
    check_depth(name, root)
    check_limit(name, sum(len(text.text or "") for text in root.iter("{*}t")), MAX_CHARS, "characters of text")
    return root

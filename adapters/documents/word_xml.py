"""Rewrites the parts of Word's XML that mammoth would drop without a word."""

from lxml import etree


def simplify(root: etree._Element, drawings: list[str], chunks: list[str]) -> bytes:
    """The rewritten XML. What cannot be read is added to `drawings`, and to `chunks` if it is another document."""
    word = f"{{{etree.QName(root).namespace}}}"
    # Wrappers round ordinary text: caption numbers, cross-references, right-to-left runs.
    etree.strip_tags(root, f"{word}fldSimple", f"{word}dir", f"{word}bdo")
    for alternatives in list(root.iter("{*}AlternateContent")):
        # The branches hold the same content: the first describes a drawing best, and the last is plainest for the rest.
        has_drawing = alternatives.find(f"*/{word}drawing") is not None
        alternatives[:] = alternatives[:1] if has_drawing else alternatives[-1:]
    etree.strip_tags(root, "{*}AlternateContent", "{*}Choice", "{*}Fallback", "{*}oMathPara")
    for equation in list(root.iter("{*}oMath")):
        symbols = " ".join(symbol.text or "" for symbol in equation.iter("{*}t"))
        drawings.append(f"equation ({symbols})")
        equation.clear()
        equation.tag = f"{word}r"
        etree.SubElement(equation, f"{word}t").text = f"[equation: {symbols}]"
    for drawing in list(root.iter(f"{word}drawing", f"{word}pict")):
        _flatten(drawing, word, drawings)
    chunks.extend(f"embedded document {n}" for n, _ in enumerate(root.iter(f"{word}altChunk", f"{word}subDoc"), 1))
    # Revision ids and fonts are most of a file's XML, and so of the time and memory that mammoth takes.
    etree.strip_attributes(
        root, *(f"{word}rsid{kind}" for kind in ("R", "P", "RPr", "RDefault")), "{*}paraId", "{*}textId"
    )
    etree.strip_elements(root, *(f"{word}{tag}" for tag in ("rFonts", "sz", "szCs", "lang", "color", "spacing")))
    return etree.tostring(root)


def _flatten(drawing: etree._Element, word: str, drawings: list[str]) -> None:
    """Keep a shape's words, and list it unless it is only a text box. Plain pictures are left to mammoth."""
    if drawing.find("*/{*}graphic/{*}graphicData/{*}pic/{*}blipFill/{*}blip") is not None:
        return
    boxes = [box for box in drawing.iter(f"{word}txbxContent") if _owner(box, word) is drawing]
    pictures = [picture for picture in drawing.iter("{*}imagedata") if _owner(picture, word) is drawing]
    about = drawing.find("*/{*}docPr")
    grouped = next(drawing.iter("{*}wgp", "{*}wpc", "{*}group"), None) is not None
    if grouped or (about is not None and not boxes):
        label = "" if about is None else about.get("descr") or about.get("name")
        drawings.append(f"drawing ({label})" if label else "drawing")
    drawing.tag = f"{word}pict"
    drawing[:] = [*pictures, *boxes]


def _owner(element: etree._Element, word: str) -> etree._Element:
    return next(element.iterancestors(f"{word}drawing", f"{word}pict"))

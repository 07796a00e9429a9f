"""The limit on how deep HTML and Word's XML may nest."""

from lxml import etree

from design_jury.adapters.documents.limits import MAX_DEPTH
from design_jury.consensus.errors import InputError


def check_depth(name: str, root: etree._Element) -> None:
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_DEPTH:
            raise too_deep(name)


def too_deep(name: str) -> InputError:
    return InputError(f"{name} nests elements more than {MAX_DEPTH} deep. Save it as Markdown or PDF instead.")

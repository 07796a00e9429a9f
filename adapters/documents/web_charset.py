"""The encoding that a web page declares for itself."""

import re

_META = re.compile(rb"<meta\s[^<>]*?charset=[\"']?([\w-]++)|<\?xml\s[^<>]*?encoding=[\"']([\w-]++)", re.I)
# Browsers read these labels as the larger encoding that pages really use. None leaves it to the usual encodings.
_AS_BROWSERS_DO = {"gb2312": "gb18030", "shift_jis": "cp932", "iso-8859-1": None, "latin1": None, "us-ascii": None}


def declared_charset(data: bytes) -> str | None:
    head = data[:2048].lstrip()
    found = _META.search(head) if head.startswith(b"<") else None
    label = (found[1] or found[2]).decode().lower() if found else "utf-8"
    return None if label.startswith("utf") else _AS_BROWSERS_DO.get(label, label)

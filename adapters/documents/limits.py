"""How large a document may be. docs/documents.md lists these."""

from design_jury.consensus.errors import InputError

MAX_FILE_BYTES = 50_000_000
MAX_CHARS = 5_000_000
MAX_PAGES = 2_000
MAX_DOCX_XML_BYTES = 30_000_000
MAX_ELEMENTS = 500_000
MAX_DEPTH = 200
MAX_CONVERSION_SECONDS = 120
MAX_CONVERSION_BYTES = 1_000_000_000


def check_limit(name: str, amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(f"{name} is too large: the limit is {limit:,} {unit}. Split it into smaller documents.")

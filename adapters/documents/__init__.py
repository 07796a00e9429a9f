"""Reading designs from files, folders and bytes. Nothing that a document refers to is fetched or opened."""

from design_jury.adapters.documents.finder import find_documents
from design_jury.adapters.documents.formats import SUFFIXES
from design_jury.adapters.documents.inline_data import restore_inline_data
from design_jury.adapters.documents.limits import MAX_FILE_BYTES
from design_jury.adapters.documents.reader import parse_document, read_document, read_text, text_document

__all__ = [
    "MAX_FILE_BYTES",
    "SUFFIXES",
    "find_documents",
    "parse_document",
    "read_document",
    "read_text",
    "restore_inline_data",
    "text_document",
]

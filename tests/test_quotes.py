import pytest

from design_jury.consensus.quotes import IndexedText
from design_jury.consensus.sentences import by_opening, sentences

TEXT = """# Title

Tokens **never** expire, and
the [gateway](https://example.com/x) doesn’t check `user_id`.

> Retry if load < 5 for 1.5 s.

会话永不过期，令牌无法撤销。
Ünïcode is inter-
national.
"""


@pytest.mark.parametrize(
    ("quote", "line", "found"),
    [
        ("Tokens **never** expire,", 3, "Tokens **never** expire,"),
        ("tokens never expire, and the gateway", 3, "Tokens **never** expire, and\nthe [gateway"),
        ("“doesn't  check user_id”", 4, "doesn’t check `user_id"),
        ("…load < 5 for 1.5 s…", 6, "load < 5 for 1.5 s"),
        ("永不过期", 8, "永不过期"),
        ("U\u0308ni\u0308code is international", 9, "Ünïcode is inter-\nnational"),
    ],
)
def test_a_quote_is_found_through_whitespace_and_markup(quote, line, found):
    text = IndexedText(TEXT)
    passage = text.find(quote)
    assert (text.line(passage.start), passage.text) == (line, found)


@pytest.mark.parametrize(
    "quote",
    ["", "**", "the", "Tokens expire", "Tokens … expire", "load > 5", "for 15 s", "okens never", "never expir"],
)
def test_other_words_are_not_the_quote(quote):
    assert IndexedText(TEXT).find(quote) is None


def test_a_repeated_sentence_is_found_in_the_part_that_was_read():
    text = IndexedText("Keys are shared.\nOther words.\nKeys are shared.\n")
    assert [text.line(text.find("Keys are shared", after).start) for after in (0, 5, 45)] == [1, 3, 1]


def test_a_section_hash_follows_its_own_words_only():
    def hashed(text):
        indexed = IndexedText(text)
        return indexed.section_sha256(indexed.find("Keys are shared"))

    original = hashed("# A\n\nOne.\n\n# B\n\nKeys are shared. Yes.\n")
    assert hashed("# A\n\nTwo.\n\n# B\n\nKeys are\nshared.  Yes.") == original
    assert hashed("# A\n\nOne.\n\n# B\n\nKeys are shared. No.\n") != original


def test_sentences_span_wrapped_lines_and_leave_out_headings():
    text = "# A long title here\nWe use keys, e.g. RSA\nones. They never rotate!\n\n- First list item\n- No\n"
    assert sentences(text) == ["We use keys, e.g. RSA\nones.", "They never rotate!", "First list item"]


def test_each_sentence_has_an_opening_of_its_own():
    texts = ["The service stores cards in a vault.", "The service stores names in a table.", "Nothing else is kept."]
    assert by_opening(texts) == {
        "The service stores cards": texts[0],
        "The service stores names": texts[1],
        "Nothing else": texts[2],
    }

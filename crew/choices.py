"""How the embedded model reviews: for each check a choice of one letter, then a choice of one sentence."""

from collections.abc import Callable
from functools import partial
from typing import Any

from design_jury.adapters.models.calls import Message
from design_jury.adapters.models.text_tools import object_schema
from design_jury.consensus.critique import Answer, Critique
from design_jury.consensus.rules import REQUIREMENTS, Seat
from design_jury.consensus.sentences import by_opening, sentences
from design_jury.crew.material import Material
from design_jury.crew.questions import LETTERS, Questions
from design_jury.crew.replies import Unusable
from design_jury.crew.windows import Span
from design_jury.crew.worker import Question, Worker

_SHORT_TEXT = {"type": "string", "maxLength": 200}


def review_by_choices(
    worker: Worker,
    model: str,
    seat: Seat,
    questions: Questions,
    material: Material,
    span: Span,
    tell: Callable[[str], None],
) -> Critique:
    shown = material.render(span)
    openings = by_opening(sentences(material.text.text[span[0] : span[1]]))
    quotable = {material.prompts("cite_opening") + opening: sentence for opening, sentence in openings.items()}

    def choose(messages: list[Message], choices: tuple[str, ...]) -> str:
        room = max(len(choice.encode()) for choice in choices)
        return worker.insist(Question(model, messages, room, {"choices": choices}), partial(_chosen, choices))[0]

    # The requirements always apply to a whole design, so that seat has no "neither" to slip through by.
    letters = ("A", "B") if seat.name == REQUIREMENTS and span == material.whole else tuple(LETTERS)
    answers = []
    for number, check in enumerate(seat.rubric, start=1):
        tell(f"check {number} of {len(seat.rubric)}")
        answer = LETTERS[choose(questions.choice(shown, check, letters), letters)]
        # "Neither" cannot tell a gap from a check that does not apply: it stays an unscored question.
        quote = ""
        if answer != "missing" and quotable:
            quote = quotable[choose(questions.citation(shown, check, answer), tuple(quotable))]
        answers.append(Answer(id=check.id, answer=answer, quote=quote, part_start=span[0]))
    return Critique(checks=tuple(answers))


def own_score_schema(text: str) -> dict[str, Any]:
    """For a seat with no rubric."""
    quotes = sentences(text)
    remark = object_schema(
        severity={"enum": ["critical", "major", "minor"]},
        quote={"enum": quotes} if quotes else _SHORT_TEXT,
        problem=_SHORT_TEXT,
        fix=_SHORT_TEXT,
    )
    return object_schema(
        findings={"type": "array", "items": remark, "maxItems": 2},
        score={"type": "integer", "minimum": 0, "maximum": 100},
        passed_hard_gate={"type": "boolean"},
    )


def _chosen(choices: tuple[str, ...], text: str) -> str:
    if text.strip() not in choices:
        raise Unusable("It is not one of the choices.")
    return text.strip()

"""Read what a reviewer or the architect wrote, as it was meant, or say why it cannot be used."""

from typing import Any, get_args

from design_jury.adapters.evidence import Evidence
from design_jury.adapters.models.json_text import pieces, without_thoughts
from design_jury.consensus.critique import Answer, AnswerKind, Critique, Remark
from design_jury.consensus.edits import apply_edits
from design_jury.consensus.rules import Seat, Severity

_LONGEST_TEXT = 4000
_MOST_ITEMS = 500
_SYNONYMS = {
    "passed": "pass",
    "failed": "fail",
    "n/a": "not_applicable",
    "na": "not_applicable",
    "blocker": "critical",
    "high": "major",
    "medium": "major",
    "low": "minor",
    "info": "minor",
}


class Unusable(Exception):
    """Its message goes back to the model."""


def one_object(text: str, *keys: str) -> dict[str, Any]:
    found = [_folded_keys(piece) if isinstance(piece, dict) else piece for piece in pieces(text)]
    chosen = next((piece for piece in found if isinstance(piece, dict) and piece.keys() & keys), None)
    if chosen is None:
        raise Unusable(f'It holds no complete JSON object with "{keys[0]}".')
    # A second object may hold the rest of the review, or one that was planted in the document.
    rest = "".join(str(piece) for piece in found if piece != chosen).lower().replace("'", '"').replace(" ", "")
    if any(f'"{key}":' in rest or f"{key}:[" in rest for key in (*keys, "findings", "severity", "answer")):
        raise Unusable("Part of the reply stands outside its JSON object. Send exactly one, complete.")
    return chosen


def _folded_keys(value: dict[str, Any]) -> dict[str, Any]:
    folded = {key.strip().lower(): item for key, item in value.items()}
    if len(folded) < len(value):
        raise Unusable("A key is given twice.")
    return folded


def read_critique(text: str, seat: Seat, evidence: Evidence, part_start: int) -> Critique:
    reply = one_object(text, "checks" if seat.rubric else "score")
    for key, value in reply.items():
        holds_objects = isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict) for v in value))
        if holds_objects and key not in ("checks", "findings"):
            raise Unusable(f'"{key[:40]}" would not be read. Put each problem under "findings".')

    def claim(item: dict[str, Any]) -> dict[str, Any]:
        cited = _items(item, "citations") if evidence.sources else []
        citations = tuple(evidence.cite(_text(one, "source"), _text(one, "quote")) for one in cited)
        texts = {key: _text(item, key) for key in ("quote", "problem", "fix")}
        return texts | {"citations": citations, "part_start": part_start}

    remarks = [
        Remark(severity=_word(item, "severity", get_args(Severity)), **claim(item))
        for item in _items(reply, "findings")
    ]
    ids = {check.id.casefold(): check.id for check in seat.rubric}
    answers: list[Answer] = []
    for item in _items(reply, "checks"):
        answer = _word(item, "answer", get_args(AnswerKind))
        if check_id := ids.get(_text(item, "id").casefold()):
            answers.append(Answer(id=check_id, answer=answer, **claim(item)))
        elif answer in ("fail", "missing"):
            remarks.append(
                Remark(severity=_word({"severity": "major"} | item, "severity", get_args(Severity)), **claim(item))
            )
    if unanswered := [check_id for check_id in ids.values() if all(answer.id != check_id for answer in answers)]:
        raise Unusable(f"These checks have no answer: {', '.join(unanswered)}.")
    gate = _gate(reply)
    if gate is None and not seat.rubric:
        raise Unusable('"passed_hard_gate" must be true or false.')
    return Critique(
        checks=tuple(dict.fromkeys(answers)),
        findings=tuple(dict.fromkeys(remarks)),
        score=None if seat.rubric else _score(reply),
        passed_hard_gate=gate,
    )


def read_draft(text: str) -> str:
    draft = without_thoughts(text).strip().replace("\r\n", "\n")
    opening, _, rest = draft.partition("\n")
    if opening.strip() in ("```", "```markdown", "```md") and rest.endswith("```"):
        draft = rest.removesuffix("```").strip()
    if not draft:
        raise Unusable("It holds no design.")
    return draft + "\n"


def read_revision(text: str, design: str) -> str:
    reply = one_object(text, "edits", "design")
    if isinstance(whole := reply.get("design"), str) and whole.strip() and not reply.get("edits"):
        # The trailing blank lines may be all that separates this part from the next.
        return whole.replace("\r\n", "\n").rstrip() + design[len(design.rstrip()) :]
    edits = [(item.get("find"), item.get("replace")) for item in _items(reply, "edits")]
    if "edits" not in reply or not all(isinstance(side, str) for edit in edits for side in edit):
        raise Unusable('"edits" must be a list of objects, each with the strings "find" and "replace".')
    try:
        revised = apply_edits(design, [(str(find), str(new).replace("\r\n", "\n")) for find, new in edits])
    except ValueError as error:
        raise Unusable(str(error)) from None
    if not revised.strip():
        raise Unusable("The edits leave nothing of the design.")
    return revised


def _items(owner: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = owner.get(key) or []
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items) and len(items) <= _MOST_ITEMS):
        raise Unusable(f'"{key}" must be a list of at most {_MOST_ITEMS} objects.')
    return [_folded_keys(item) for item in items]


def _text(item: dict[str, Any], key: str) -> str:
    value = item.get(key)
    if isinstance(value, dict | list):
        raise Unusable(f'"{key}" must be one string.')
    return "" if value is None else str(value).strip()[:_LONGEST_TEXT]


def _word(item: dict[str, Any], key: str, allowed: tuple[str, ...]) -> Any:
    word = _text(item, key).lower().replace(" ", "_").replace("-", "_")
    if (word := _SYNONYMS.get(word, word)) not in allowed:
        raise Unusable(f'"{key}" must be one of {", ".join(allowed)}, not "{word[:40]}".')
    return word


def _gate(reply: dict[str, Any]) -> bool | None:
    if reply.get("passed_hard_gate") is None:
        return None
    return bool(_word(reply, "passed_hard_gate", ("true", "false")) == "true")


def _score(reply: dict[str, Any]) -> float:
    try:
        if 0 <= (score := float(_text(reply, "score"))) <= 100:
            return score
    except ValueError:
        pass
    raise Unusable('"score" must be a number from 0 to 100.')

"""A rotating challenger tests the members' positions until they settle. Peers rate them, and a chair sums up."""

from functools import partial

from design_jury.adapters.models.text_tools import object_schema
from design_jury.crew.patterns import forms
from design_jury.crew.patterns.forms import Form
from design_jury.crew.patterns.forum import Answers, Forum, others
from design_jury.crew.patterns.peers import rate_and_synthesise
from design_jury.crew.patterns.turns import Turn
from design_jury.crew.replies import one_object


def council(forum: Forum, opinions: Answers) -> str:
    positions, challengers = dict(opinions), list(opinions)
    for number in forum.rounds():
        challenger = challengers[(number - 1) % len(challengers)]
        shown, read = forum.show(challenger, others(positions, challenger))
        turn = Turn(challenger, forum.prompts("challenge", answers=shown), read)
        challenge = forum.write("challenge", [turn], needed=False)
        if challenge and _settle(forum, positions, forum.quote("challenge", challenge[challenger])):
            break
    else:
        forum.warn("The rounds ended before the positions had settled.")
    tasks = dict.fromkeys(positions, partial(forum.prompts, "council_review"))
    return rate_and_synthesise(forum, positions, tasks, ["accuracy", "usefulness"])


def _settle(forum: Forum, positions: dict[str, str], challenge: str) -> bool:
    """Moves the positions. True if every member was heard, and held."""
    turns = []
    for seat, position in positions.items():
        shown, read = forum.show(seat, others(positions, seat))
        task = forum.prompts("reconsider", answers=shown, challenge=challenge, answer=forum.quote("answer", position))
        turns.append(Turn(seat, task, read, Form(_move_schema, _read_move)))
    said, moved = forum.hear("positions", turns), []
    for index, one in enumerate(said):
        evidence, position = one.value or ("", "")
        if evidence and position.split() != positions[one.speech.seat].split():
            moved.append(one.speech.seat)
            positions[one.speech.seat] = position
            said[index] = one.worded(f"Moved by: {evidence}\n\n{position}")
        elif one.value:
            said[index] = one.worded("Held." if evidence or not position else "Held: it gave no evidence for moving.")
    forum.record("positions", said, summary=f"Moved: {', '.join(moved)}." if moved else "Nobody moved.")
    return not moved and all(one.value for one in said)


def _move_schema(words: int) -> forms.Schema:
    move = object_schema(
        moved={"const": True}, evidence=forms.remark_schema(words), position=forms.answer_schema(words)
    )
    return {"anyOf": [object_schema(moved={"const": False}), move]}


def _read_move(text: str) -> tuple[str, str]:
    reply = one_object(text, "moved")
    if forms.flag(reply, "moved"):
        return forms.text(reply, "evidence"), forms.required_text(reply, "position")
    return "", ""

"""The chair's answer, led by the one that was judged best."""

from design_jury.consensus.plans import CHAIR
from design_jury.crew.patterns.forum import Answers, Forum
from design_jury.crew.patterns.turns import Turn


def synthesise(forum: Forum, answers: Answers, winner: str, reviews: Answers | None = None) -> str:
    """Without a synthesis, the winner's answer stands."""
    reviewed = {author: f"{text}\n{(reviews or {}).get(author, '')}".strip() for author, text in answers.items()}
    shown, read = forum.show(CHAIR, reviewed)
    letter = next(letter for letter, author in read.items() if author == winner)
    turn = Turn(CHAIR, forum.prompts("synthesis", answers=shown, letter=letter), read)
    [said] = forum.hear("synthesis", [turn], needed=False)
    fallback = "" if said.value else f"Fallback: there is no synthesis, so the answer is that of {winner}, unchanged."
    forum.record("synthesis", [said], summary=fallback)
    if fallback:
        forum.warn(fallback)
    return said.value or answers[winner]

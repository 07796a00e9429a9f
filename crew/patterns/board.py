"""Personas score each other's proposals, one of them as the adversary, and the best leads a synthesis."""

from functools import partial

from design_jury.crew.patterns.forum import Answers, Forum
from design_jury.crew.patterns.peers import rate_and_synthesise


def board(forum: Forum, proposals: Answers) -> str:
    # If the adversary has failed, its part goes to another.
    adversary = forum.plan.adversary if forum.plan.adversary in proposals else forum.lot(proposals)[0]
    parts = {seat: forum.prompts("board_adversary") if seat == adversary else "" for seat in proposals}
    tasks = {seat: partial(forum.prompts, "board_review", part=part) for seat, part in parts.items()}
    return rate_and_synthesise(forum, proposals, tasks, ["score"], with_risk=True)

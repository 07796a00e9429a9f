"""Mixture of agents: each layer reads the last one's answers, and an aggregator reads the last layer's."""

from design_jury.consensus.plans import CHAIR
from design_jury.crew.patterns.forum import Answers, Forum
from design_jury.crew.patterns.turns import Turn


def moa(forum: Forum, answers: Answers) -> str:
    for _ in forum.rounds(first=2):
        answers = forum.write("answers", [_aggregate(forum, seat, answers) for seat in answers])
    return forum.write("synthesis", [_aggregate(forum, CHAIR, answers)])[CHAIR]


def _aggregate(forum: Forum, seat: str, answers: Answers) -> Turn:
    shown, read = forum.show(seat, answers)
    return Turn(seat, forum.prompts("aggregate", answers=shown), read)

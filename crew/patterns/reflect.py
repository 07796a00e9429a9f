"""One answer, its author's critique of it, and a revision."""

from design_jury.crew.patterns.forum import Answers, Forum
from design_jury.crew.patterns.turns import Turn


def reflect(forum: Forum, answers: Answers) -> str:
    [(seat, first)] = answers.items()
    answer = forum.quote("answer", first)
    critique = forum.write("critique", [Turn(seat, forum.prompts("self_critique", answer=answer))])[seat]
    task = forum.prompts("self_revision", answer=answer, critique=forum.quote("critique", critique))
    return forum.write("revision", [Turn(seat, task)])[seat]

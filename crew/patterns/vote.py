"""Evaluators rank the answers, never their own, and code counts the ballots."""

from collections.abc import Mapping

from design_jury.adapters.models.text_tools import object_schema
from design_jury.consensus.plans import JUDGE
from design_jury.consensus.stages import Ballot
from design_jury.consensus.voting import Count, count_ballots
from design_jury.crew.patterns import forms
from design_jury.crew.patterns.forms import Form
from design_jury.crew.patterns.forum import Answers, Forum, others
from design_jury.crew.patterns.synthesis import synthesise
from design_jury.crew.patterns.turns import Turn
from design_jury.crew.replies import Unusable, one_object

_BLENDED = 2


def vote(forum: Forum, answers: Answers) -> str:
    # A member that failed does not vote. Of two answers, each member could only name the other's.
    voters = {seat: weight for seat, weight in (forum.plan.voters or {}).items() if seat in (*answers, JUDGE)}
    count = rank(forum, answers, voters if len(answers) > 2 else {JUDGE: 1})
    if not forum.plan.blend:
        return answers[count.winner]
    best = {standing.seat: answers[standing.seat] for standing in count.standings[:_BLENDED]}
    return synthesise(forum, best, count.winner)


def rank(forum: Forum, answers: Answers, voters: Mapping[str, float]) -> Count:
    turns = []
    for voter in voters:
        shown, read = forum.show(voter, others(answers, voter))
        task = forum.prompts("ranking", answers=shown, letters=", ".join(read))
        turns.append(Turn(voter, task, read, _ballot(read)))
    said = forum.hear("ranking", turns)
    ballots = [Ballot(by=s.speech.seat, ranking=s.value[0], weight=voters[s.speech.seat]) for s in said if s.value]
    count = count_ballots(forum.lot(answers), ballots, forum.plan.method == "majority")
    worded = [one.worded(one.value[1]) if one.value else one for one in said]
    forum.record("ranking", worded, ballots=ballots, standings=count.standings, summary=count.summary)
    return count


def _ballot(authors: Mapping[str, str]) -> Form[tuple[tuple[str, ...], str]]:
    def schema(words: int) -> forms.Schema:
        ranking = {
            "type": "array",
            "items": {"enum": list(authors)},
            "minItems": len(authors),
            "maxItems": len(authors),
        }
        return object_schema(reason=forms.remark_schema(words), ranking=ranking)

    def read(text: str) -> tuple[tuple[str, ...], str]:
        reply = one_object(text, "ranking")
        letters = [letter.upper().removeprefix("ANSWER ") for letter in forms.points(reply, "ranking")]
        if not letters or not set(letters) <= authors.keys():
            raise Unusable(f'"ranking" must be a list of the letters {", ".join(authors)}.')
        return tuple(dict.fromkeys(authors[letter] for letter in letters)), forms.text(reply, "reason")

    return Form(schema, read)

"""Members score each other's answers from 1 to 10, and the best leads the chair's synthesis."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

from design_jury.adapters.models.text_tools import object_schema
from design_jury.consensus.stages import Rating, Risk
from design_jury.consensus.voting import NEUTRAL_SCORE, count_ratings
from design_jury.crew.patterns import forms
from design_jury.crew.patterns.forms import Form
from design_jury.crew.patterns.forum import Answers, Forum, others
from design_jury.crew.patterns.synthesis import synthesise
from design_jury.crew.patterns.turns import Turn
from design_jury.crew.replies import Unusable, one_object

_RISKS = get_args(Risk)


def rate_and_synthesise(
    forum: Forum,
    answers: Answers,
    tasks: Mapping[str, Callable[..., str]],
    criteria: Sequence[str],
    with_risk: bool = False,
) -> str:
    """`tasks` gives each member's task from the `answers` that it is shown and their `letters`."""
    turns = []
    for seat in answers:
        shown, read = forum.show(seat, others(answers, seat))
        task = tasks[seat](answers=shown, letters=", ".join(read))
        turns.append(Turn(seat, task, read, _review(seat, read, criteria, with_risk)))
    said = forum.hear("reviews", turns, needed=False)
    neutral = dict.fromkeys(criteria, NEUTRAL_SCORE)
    ratings: list[Rating] = []
    for turn, one in zip(turns, said, strict=True):
        ratings += one.value or [Rating(by=turn.seat, of=a, scores=neutral, fallback=True) for a in turn.read.values()]
    count = count_ratings(forum.lot(answers), ratings, criteria)
    forum.record("reviews", said, ratings=ratings, standings=count.standings, summary=count.summary)
    reviews = {a: "\n".join(_in_words(r) for r in ratings if r.of == a and not r.fallback) for a in answers}
    return synthesise(forum, answers, count.winner, reviews)


def _in_words(rating: Rating) -> str:
    figures = [f"{name} {score:g}" for name, score in rating.scores.items()] + [f"{rating.risk} risk"] * bool(
        rating.risk
    )
    return f"Review ({', '.join(figures)}): {rating.reason}"


def _review(seat: str, authors: Mapping[str, str], criteria: Sequence[str], with_risk: bool) -> Form[list[Rating]]:
    def schema(words: int) -> forms.Schema:
        risk = {"risk": {"enum": list(_RISKS)}} if with_risk else {}
        scores = {name: {"type": "integer", "minimum": 1, "maximum": 10} for name in criteria}
        one = object_schema(reason=forms.remark_schema(words), **risk, **scores)
        return object_schema(ratings=object_schema(**dict.fromkeys(authors, one)))

    def rating(item: dict[str, Any], author: str) -> Rating:
        risk: Any = forms.text(item, "risk").lower() if with_risk else None
        if with_risk and risk not in _RISKS:
            raise Unusable(f'"risk" must be one of {", ".join(_RISKS)}.')
        scores = {name: forms.number(item, name, 1, 10) for name in criteria}
        return Rating(by=seat, of=author, scores=scores, risk=risk, reason=forms.required_text(item, "reason"))

    def read(text: str) -> list[Rating]:
        given = forms.table(one_object(text, "ratings"), "ratings")
        if unrated := [letter for letter in authors if not isinstance(given.get(letter.lower()), dict)]:
            raise Unusable(f"These have no rating: {', '.join(unrated)}.")
        return [rating(forms.table(given, letter.lower()), author) for letter, author in authors.items()]

    return Form(schema, read)

"""A judge compares isolated answers, the members try again if it is unsure, and a synthesis follows."""

import json

from design_jury.adapters.models.text_tools import object_schema
from design_jury.consensus.plans import CHAIR, JUDGE
from design_jury.consensus.stages import Analysis
from design_jury.crew.patterns import forms
from design_jury.crew.patterns.forms import Form
from design_jury.crew.patterns.forum import Answers, Forum
from design_jury.crew.patterns.turns import Turn
from design_jury.crew.replies import one_object

CONFIDENT = 0.85
_LISTS = [name for name in Analysis.model_fields if name != "confidence_score"]


def fusion(forum: Forum, answers: Answers) -> str:
    while True:
        shown, letters = forum.show(JUDGE, answers)
        turn = Turn(JUDGE, forum.prompts("compare", answers=shown), letters, Form(_schema, _read))
        [said] = forum.hear("analysis", [turn])
        assert said.value
        confidence = said.value.confidence_score
        forum.record("analysis", [said], analysis=said.value, summary=f"The judge's confidence is {confidence:g}.")
        analysis = forum.quote("analysis", json.dumps(said.value.model_dump(), ensure_ascii=False))
        if confidence >= CONFIDENT or forum.round == forum.plan.rounds:
            break
        forum.round += 1
        turns = [
            Turn(
                seat,
                forum.prompts(
                    "answer_again", answer=forum.quote("answer", answers[seat]), letter=letter, analysis=analysis
                ),
            )
            for letter, seat in sorted(letters.items(), key=lambda pair: pair[1])
        ]
        # A member that fails now keeps its last answer.
        answers = {**answers, **forum.write("answers", turns)}
    if confidence < CONFIDENT:
        forum.warn(f"The judge's confidence is {confidence:g}, below {CONFIDENT}, and no further round was allowed.")
    # In its own order, but under the judge's letters, which the analysis uses.
    shown, read = forum.show(CHAIR, answers, letters)
    return forum.write("synthesis", [Turn(CHAIR, forum.prompts("fuse", answers=shown, analysis=analysis), read)])[CHAIR]


def _schema(words: int) -> forms.Schema:
    confidence = {"enum": [step / 20 for step in range(21)]}
    return object_schema(**dict.fromkeys(_LISTS, forms.points_schema(words)), confidence_score=confidence)


def _read(text: str) -> Analysis:
    reply = one_object(text, "confidence_score")
    lists = {name: forms.points(reply, name) for name in _LISTS}
    return Analysis(confidence_score=forms.number(reply, "confidence_score", 0, 1), **lists)

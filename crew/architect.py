"""The architect drafts from a brief, and revises against a digest of the last round."""

from functools import partial

from design_jury.adapters.config.prompts import fenced
from design_jury.adapters.models.calls import Message
from design_jury.adapters.models.naming import is_embedded
from design_jury.adapters.models.tokens import estimate_messages
from design_jury.consensus.digest import clipped, must_keep_passing, open_objections
from design_jury.consensus.entries import Decision
from design_jury.consensus.evaluation import Finding
from design_jury.consensus.rules import ARCHITECT
from design_jury.crew.agents import JuryAgent
from design_jury.crew.material import introduce, material_for
from design_jury.crew.questions import WRITING_ROOM, conversation
from design_jury.crew.replies import read_draft, read_revision
from design_jury.crew.rewrites import draft_in_sentences, revise_by_sentences
from design_jury.crew.session import Session
from design_jury.crew.windows import Span, Window
from design_jury.crew.worker import Question, Worker


class Architect:
    def __init__(self, agent: JuryAgent, session: Session, name: str = ARCHITECT) -> None:
        self._session = session
        self._worker = Worker(name, agent, session)
        persona = self._worker.persona
        self._system = introduce(persona, session.prompts)
        self._windows = {model: Window.of(persona, model, WRITING_ROOM) for model in persona.models}
        self._checks = {f"{seat.name}/{c.id}": c.check for seat in session.settings.rules.seats for c in seat.rubric}

    @property
    def model(self) -> str:
        return self._worker.model

    def draft(self) -> str:
        self._session.progress.working(self._worker.name, "drafting")
        return self._worker.with_fallback(self._draft_with)

    def revise(self, guidance: str) -> str:
        self._session.progress.working(ARCHITECT, "revising")
        prompts, decisions = self._session.prompts, self._session.ledger.all(Decision)
        orders = [prompts("manager_guidance", guidance=guidance)] if guidance else []
        if decisions:
            orders.append(prompts("human_guidance", guidance=decisions[-1].note))
        return self._worker.with_fallback(partial(self._revise_with, "\n".join(orders)))

    def _draft_with(self, model: str) -> str:
        brief = fenced("brief", self._session.ledger.opening.document.text)
        name = "short_draft" if is_embedded(model) else "draft"
        messages = conversation(self._system, self._session.prompts(name, brief=brief))
        question = Question(model, messages, self._windows[model].room)
        if is_embedded(model):
            return draft_in_sentences(self._worker, question)
        return self._worker.insist(question, read_draft)[0]

    def _revise_with(self, guidance: str, model: str) -> str:
        ledger, prompts, window = self._session.ledger, self._session.prompts, self._windows[model]
        material = material_for(ARCHITECT, ledger, prompts)
        text = material.text.text
        objections = [
            finding.model_copy(update={"fix": finding.fix or self._checks.get(finding.id, "")})
            for finding in open_objections(ledger.rounds[-1])
        ]
        passes = must_keep_passing(ledger.rounds[-1])

        def ask(shown: str, faults: list[Finding], kept: list[Finding]) -> list[Message]:
            passing = [f"- {self._checks[passed.id]} Quote: {clipped(passed.quote, 200)}" for passed in kept]
            digest = {"objections": "\n".join(map(_describe, faults)), "passing": "\n".join(passing)}
            return conversation(self._system, prompts("revise", material=shown, guidance=guidance, **digest))

        def revise_part(span: Span) -> str:
            part = text[span[0] : span[1]]
            # What has no place in the text is dealt with at its end.
            faults, kept = (
                [one for one in findings if span[0] <= (one.span[0] if one.span else len(text) - 1) < span[1]]
                for findings in (objections, passes)
            )
            if objections and not faults:
                return part
            shown = material.render(span)
            if is_embedded(model):
                return revise_by_sentences(self._worker, model, prompts, shown, part, faults, guidance)
            question = Question(model, ask(shown, faults, kept), window.room, {"json_schema": {}})
            return self._worker.insist(question, partial(read_revision, design=part))[0]

        # A part carries only its own share of the digest; the window shrinks if one turns out to carry too much.
        overhead = estimate_messages(ask(material.render((0, 0)), objections[:3], passes[:3]))
        return "".join(part for _, part in window.read(lambda: (material.text, overhead), revise_part))


def _describe(finding: Finding) -> str:
    quote = f"\n  Quote: {clipped(finding.quote, 400)}" if finding.quoted_from else ""
    mark = "blocker" if finding.blocking else finding.severity
    return f"- [{mark}] {finding.id}: {clipped(finding.problem, 400)}{quote}\n  Fix: {clipped(finding.fix, 400)}"

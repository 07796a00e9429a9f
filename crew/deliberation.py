"""Who sees a run through: the hierarchical crew, the graph, or a question's pattern."""

from typing import Protocol

from design_jury.adapters.config.settings import Settings
from design_jury.consensus.stages import Stage
from design_jury.crew.cases import Case
from design_jury.crew.estimates import estimate_usage, in_words, most_rounds
from design_jury.crew.hierarchy import JuryCrew
from design_jury.crew.patterns.graph import Graph
from design_jury.crew.patterns.inquiry import Inquiry
from design_jury.crew.session import Session


class Deliberation(Protocol):
    def deliberate(self, session: Session) -> None:
        """Take the session's ledger to its end."""


def assemble(settings: Settings) -> Deliberation:
    match settings.plan.pattern:
        case "jury":
            return JuryCrew.assemble(settings)
        case "graph":
            return Graph(settings)
    return Inquiry(settings)


def explain_choice(session: Session) -> None:
    """`auto` says why and at what cost, before any call."""
    settings, ledger = session.settings, session.ledger
    if settings.plan.chosen_because and not ledger.all(Stage):
        case = Case.asking(ledger.opening.document, settings)
        cost = in_words(estimate_usage(settings, case, most_rounds(settings, case)))
        summary = f"{settings.plan.choice} Estimate, if every round is taken: {cost}."
        session.record(Stage(round=1, name="choice", summary=summary))

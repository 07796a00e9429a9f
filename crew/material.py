"""What a worker is shown of the run: the design, first and fenced, and what it was written for. Nothing else."""

from dataclasses import dataclass

from design_jury.adapters.config.personas import Persona
from design_jury.adapters.config.prompts import Prompts, fenced
from design_jury.consensus.edits import changed_passages
from design_jury.consensus.ledger import Ledger
from design_jury.consensus.quotes import IndexedText
from design_jury.consensus.rules import REQUIREMENTS


@dataclass(frozen=True)
class Material:
    prompts: Prompts
    text: IndexedText
    context: str = ""

    def render(self, span: tuple[int, int]) -> str:
        start, end = span
        context = self.context
        if end - start < len(self.text.text):
            part = self.prompts("part", first_line=self.text.line(start), last_line=self.text.line(max(start, end - 1)))
            context = f"{context}\n{part}".strip()
        return self.prompts("material", design=fenced("design", self.text.text[start:end]), context=context)

    @property
    def whole(self) -> tuple[int, int]:
        return 0, len(self.text.text)


def material_for(seat: str, ledger: Ledger, prompts: Prompts) -> Material:
    context = ""
    if ledger.brief:
        context = prompts("brief", brief=fenced("brief", ledger.brief.text))
    elif seat == REQUIREMENTS:
        context = prompts("original", original=fenced("original", ledger.versions[0].text))
    return Material(prompts, ledger.versions[-1], context)


def changes_only(ledger: Ledger, prompts: Prompts) -> Material:
    """For the requirements seat, when the original and its revision do not fit side by side."""
    went, came = changed_passages(ledger.versions[0].text, ledger.versions[-1].text)
    context = prompts("changes", original=fenced("original", went))
    return Material(prompts, IndexedText(came, ledger.versions[-1].markup), context)


def introduce(persona: Persona, prompts: Prompts) -> str:
    return prompts("persona", role=persona.role, goal=persona.goal, backstory=persona.backstory)

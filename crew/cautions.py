"""What every report of a run must say about how far it can be trusted."""

from collections.abc import Iterable

from design_jury.adapters.config.settings import Settings
from design_jury.adapters.models.naming import HOW_TO_CHOOSE, is_embedded
from design_jury.consensus.entries import Review
from design_jury.consensus.ledger import Ledger
from design_jury.consensus.summary import count


def cautions(settings: Settings, ledger: Ledger) -> list[str]:
    notes = list(settings.notes)
    used = [settings.personas[seat.name].models[0] for seat in ledger.seats] + [r.model for r in ledger.all(Review)]
    notes += weak_model_warning(used)
    if ledger.rounds and ledger.rounds[-1].consensus_reached:
        seats = ledger.rounds[-1].critiques
        gates = [seat for seat in seats if seat.hard_gate]
        if idle := [seat.reviewer_persona for seat in gates if seat.score is None]:
            notes.append(f"These gates passed only because nothing was scored for them: {', '.join(idle)}.")
        if bare := [
            seat.reviewer_persona for seat in gates if seat.passes and not any(p.verified for p in seat.passes)
        ]:
            notes.append(f"These gates passed without one verified quote: {', '.join(bare)}.")
    for document in filter(None, (ledger.opening.brief, ledger.opening.design)):
        unread = {
            "image": document.unread_images,
            "included file": document.unread_includes,
            "page": document.unread_pages,
        }
        notes += [
            f"The jury did not read {count(len(items), kind)} of {document.name}."
            for kind, items in unread.items()
            if items
        ]
    return notes


def weak_model_warning(models: Iterable[str]) -> list[str]:
    weak = ", ".join(sorted({model for model in models if is_embedded(model)}))
    warning = (
        f"The embedded model ({weak}) is a weak reviewer: it misses real flaws and raises false alarms, so do not"
        f" rely on its verdict. For a stronger one, {HOW_TO_CHOOSE}."
    )
    return [warning] if weak else []

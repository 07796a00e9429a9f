"""One critique out of several: from the parts of a long document, or from a reply and its correction."""

from collections.abc import Callable, Sequence

from design_jury.consensus.critique import Answer, Critique, Remark

IsVerified = Callable[[Answer | Remark], bool]
_STRICTNESS = {"not_applicable": 0, "pass": 0, "missing": 1, "fail": 2}


def merge_parts(parts: Sequence[Critique], verified: IsVerified) -> Critique:
    """A `fail` in any part stands, and `missing` only if no part answers the check."""
    if len(parts) == 1:
        return parts[0]
    checks: list[Answer] = []
    for check_id in dict.fromkeys(answer.id for part in parts for answer in part.checks):
        answers = [answer for part in parts for answer in part.checks if answer.id == check_id]
        best = min(answers, key=lambda one: (one.answer == "not_applicable", not verified(one), one.answer != "pass"))
        checks += [answer for answer in answers if answer.answer == "fail"] or [best]
    findings = tuple(remark for part in parts for remark in part.findings)
    return _strictest(parts).model_copy(update={"checks": tuple(checks), "findings": findings})


def merge_correction(first: Critique, second: Critique, verified: IsVerified) -> Critique:
    """The second reply may mend quotes. It cannot unsay a verified claim, nor drop a `fail` without evidence."""
    checks: list[Answer] = []
    for old in first.checks:
        new = [answer for answer in second.checks if answer.id == old.id]
        better = [answer for answer in new if answer.answer == "fail" or verified(answer)]
        if verified(old):
            checks += [old, *(answer for answer in better if _STRICTNESS[answer.answer] > _STRICTNESS[old.answer])]
        else:
            checks += better or ([old] if old.answer == "fail" else new)

    kept = [remark for remark in first.findings if verified(remark)]
    known = {(remark.quote, remark.severity) for remark in kept}
    mended = [remark for remark in second.findings if (remark.quote, remark.severity) not in known]
    doubted = [remark for remark in first.findings if remark.severity == "critical" and not verified(remark)]
    dropped = doubted[sum(remark.severity == "critical" for remark in mended) :]
    update = {"checks": tuple(dict.fromkeys(checks)), "findings": (*kept, *mended, *dropped)}
    return _strictest([first, second]).model_copy(update=update)


def _strictest(critiques: Sequence[Critique]) -> Critique:
    return Critique(
        score=min((one.score for one in critiques if one.score is not None), default=None),
        passed_hard_gate=min(
            (one.passed_hard_gate for one in critiques if one.passed_hard_gate is not None), default=None
        ),
    )

"""A provider's error as one line that names the model, the cause and the setting to fix."""

from design_jury.adapters.models.faults import Fault, Kind
from design_jury.adapters.models.json_text import objects
from design_jury.adapters.models.routes import Route
from design_jury.adapters.secrets import redact_error


def explain(fault: Fault, model: str, route: Route) -> str:
    cause, advice = {
        Kind.KEY: ("refused the key", route.key_advice),
        Kind.CREDIT: ("is out of credit", "Top up the account, or raise its limit."),
        Kind.MODEL: ("is not a model that the provider knows", route.model_advice),
        Kind.TOO_LONG: ("refused the prompt as too long", ""),
        Kind.REFUSED: ("refused the request", ""),
        Kind.TRANSIENT: ("gave no answer", "Raise --timeout if it is only slow." if fault.timed_out else ""),
    }[fault.kind]
    status = f"HTTP {fault.status}: " if fault.status else ""
    said = " ".join(redact_error(_message(fault.text)).split())[:300]
    return f"{model} {cause} ({status}{said}). {advice}".strip()


def _message(text: str) -> str:
    """Without the envelope, whose request id would make one cause look like several."""
    for body in objects(text):
        error = body.get("error", body)
        if isinstance(message := error.get("message") if isinstance(error, dict) else error, str):
            return message
    return text

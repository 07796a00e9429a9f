"""The CrewAI application."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from design_jury.crew.jury import DesignJury

__all__ = ["DesignJury"]


def __getattr__(name: str) -> Any:
    # Lazy, so that commands which call no model do not wait for CrewAI to be imported.
    if name == "DesignJury":
        from design_jury.crew.jury import DesignJury

        return DesignJury
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

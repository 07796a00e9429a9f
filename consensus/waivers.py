from datetime import date

from design_jury.consensus.record import Record


class Waiver(Record):
    """A person's acceptance of one finding, for as long as the section that it quotes stays as it is."""

    document: str
    check: str
    """A finding's id, such as `security/session-expiry`."""
    section: str | None = None
    section_sha256: str
    reason: str
    owner: str
    expires: date | None = None

    def expired(self, today: date) -> bool:
        return self.expires is not None and self.expires < today

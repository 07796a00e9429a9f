"""What the agents of one run share."""

import threading
from dataclasses import dataclass, field

from design_jury.adapters.config.prompts import Prompts
from design_jury.adapters.config.settings import Settings
from design_jury.adapters.evidence import Evidence
from design_jury.adapters.models.budget import Budget
from design_jury.adapters.models.doorway import Doorway
from design_jury.adapters.models.journal import Journal
from design_jury.adapters.store import Run, Store
from design_jury.consensus.entries import Entry, Note
from design_jury.consensus.ledger import Ledger
from design_jury.crew.progress import Progress


@dataclass(frozen=True)
class Caller:
    """Whoever waits for a run: it hears the progress, and may give up."""

    progress: Progress = field(default_factory=Progress)
    cancelled: threading.Event = field(default_factory=threading.Event)


class Session:
    def __init__(
        self,
        settings: Settings,
        ledger: Ledger,
        store: Store,
        run: Run,
        journal: Journal,
        budget: Budget,
        caller: Caller,
    ) -> None:
        self.settings = settings
        self.ledger = ledger
        self.store = store
        self.run = run
        self.progress = caller.progress
        self.cancelled = caller.cancelled
        self.prompts = Prompts(settings.prompts)
        self.evidence = Evidence(settings.evidence)
        self.doorway = Doorway(settings, journal, budget, caller.progress, self.note, caller.cancelled)
        self._lock = threading.RLock()

    def record(self, entry: Entry) -> None:
        with self._lock:
            self.run.append(entry)
            self.ledger.append(entry)
            self.progress.recorded(entry)

    def note(self, text: str, fallback: bool = False) -> None:
        with self._lock:
            if all(note.text != text for note in self.ledger.all(Note)):
                self.record(Note(round=self.ledger.round, text=text, fallback=fallback))

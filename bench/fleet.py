"""A server without a worker, on a PostgreSQL cluster of its own, for the benchmarks of the service."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg
from deployment import Deployment, own_postgres, until
from scripted import FLAWED, SOUND, ScriptedServer


@dataclass(frozen=True)
class Fleet:
    service: Deployment
    models: ScriptedServer
    database_url: str
    crash_database: Callable[[float], None]
    expected: dict[str, str]
    """The status that each submitted run should end with."""

    def submit(self, reviews: int) -> None:
        """Each design is another, so that no critique is reused."""
        for number in range(len(self.expected), len(self.expected) + reviews):
            design, status = (FLAWED, "changes_requested") if number % 2 else (SOUND, "consensus_reached")
            self.expected[self.service.submit(design=f"{design}\nShop {number}.\n", fresh=False)] = status

    def query(self, statement: str) -> list[tuple]:
        with psycopg.connect(self.database_url) as connection:
            return connection.execute(statement).fetchall()

    def wait_for(self, reviews: int, seconds: float = 1800) -> None:
        until(lambda: self.query("SELECT count(DISTINCT run_id) FROM jury_results")[0][0] >= reviews, seconds, pause=1)


@contextmanager
def fleet(seconds_a_call: float) -> Iterator[Fleet]:
    with (
        tempfile.TemporaryDirectory() as folder,
        own_postgres() as (url, crash),
        closing(ScriptedServer()) as models,
        closing(Deployment(Path(folder), models.url, DESIGN_JURY_DATABASE_URL=url)) as service,
    ):
        models.delay = seconds_a_call
        service.serve("--no-worker", "--max-concurrency", 32)
        yield Fleet(service, models, url, crash, {})

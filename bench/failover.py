"""500 reviews over three workers, while four workers are killed and the database crashes twice."""

import time
from contextlib import suppress

from fleet import Fleet, fleet
from harness import print_table

REVIEWS = 500
FAULTS = {50: "kill", 120: "kill", 200: "crash", 260: "kill", 330: "crash", 400: "kill"}
SECONDS_DOWN = 3
_HELD = (
    "SELECT split_part(workflow_uuid, '.', 1) FROM jury_queue.workflow_status"
    " WHERE status = 'PENDING' AND executor_id = '{}'"
)
_NOT_TAKEN_OVER = "SELECT run_id FROM jury_jobs WHERE owed AND starts = 1"


def main() -> None:
    with fleet(seconds_a_call=0.3) as running:
        running.submit(REVIEWS)
        workers, takeovers = running.service.workers(3), []
        for finished, fault in FAULTS.items():
            running.wait_for(finished)
            if fault == "crash":
                running.crash_database(SECONDS_DOWN)
            else:
                takeovers.append(_kill_and_replace(running, workers))
        with suppress(TimeoutError):
            running.wait_for(REVIEWS, seconds=600)
        time.sleep(5)  # For a second result, if one is on its way.
        results = running.query("SELECT run_id, array_agg(status) FROM jury_results GROUP BY run_id")
        [(calls, distinct)] = running.query("SELECT count(*), count(DISTINCT (run_id, key)) FROM jury_calls")
        faults = {
            "Lost": len(running.expected.keys() - dict(results).keys()),
            "Finished twice": sum(len(statuses) > 1 for _, statuses in results),
            "Wrong verdict": sum(statuses[-1] != running.expected[run_id] for run_id, statuses in results),
            "Stored calls made again": calls - distinct,
        }
        figures = {
            "Calls in flight made again": f"{len(running.models.requests) - calls}, on top of {calls}",
            "Runs taken over": sum(runs for runs, _ in takeovers),
            "Seconds from each kill to the last takeover": ", ".join(f"{seconds:.0f}" for _, seconds in takeovers),
        }
    print_table(["Reviews", *faults, *figures], [[REVIEWS, *faults.values(), *figures.values()]])
    if any(faults.values()):
        raise SystemExit("The service lost or repeated work.")


def _kill_and_replace(running: Fleet, workers: list) -> tuple[int, float]:
    victim = workers.pop(0)
    victim.kill()
    victim.wait()
    killed = time.monotonic()
    held = set(running.query(_HELD.format(victim.says(r"Worker (\w+) takes")[1])))
    workers.append(running.service.start("worker"))
    while held & set(running.query(_NOT_TAKEN_OVER)) and time.monotonic() - killed < 300:
        time.sleep(0.5)
    return len(held), time.monotonic() - killed

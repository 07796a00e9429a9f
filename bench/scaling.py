"""Reviews finished by one worker and by three, at two runs a worker and five seconds a call."""

import time

from fleet import fleet
from harness import print_table

SECONDS, WARM_UP = 130, 20
_FINISHED = "SELECT count(*) FROM jury_results"


def main() -> None:
    finished = {}
    with fleet(seconds_a_call=5) as running:
        running.submit(100)  # More than they can finish.
        for workers, added in ((1, 1), (3, 2)):
            running.service.workers(added, "--runs-per-worker", 2)
            time.sleep(WARM_UP)
            [(before,)] = running.query(_FINISHED)
            time.sleep(SECONDS)
            finished[workers] = running.query(_FINISHED)[0][0] - before
    rows = [[workers, reviews, f"{reviews / finished[1]:.2f}"] for workers, reviews in finished.items()]
    print_table(["Workers", f"Reviews in {SECONDS} s", "Against one worker"], rows)

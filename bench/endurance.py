"""One worker's memory after 50 reviews and after 500, and what each review costs it and the database."""

import time

import psutil
from fleet import fleet
from harness import print_table

_STORE = "SELECT pg_database_size(current_database()), sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_user_tables"
_SECONDS_FOR_STATISTICS = 12


def main() -> None:
    readings = {}
    with fleet(seconds_a_call=0) as running:
        worker = psutil.Process(running.service.workers(1)[0].pid)
        for reviews in (50, 500):
            running.submit(reviews - len(running.expected))
            running.wait_for(reviews)
            time.sleep(_SECONDS_FOR_STATISTICS)
            [(size, rows)] = running.query(_STORE)
            readings[reviews] = worker.memory_info().rss, sum(worker.cpu_times()[:2]), size, int(rows)
        if dict(running.query("SELECT run_id, status FROM jury_results")) != running.expected:
            raise SystemExit("Some reviews did not end as they should.")
    early, late = readings.values()
    print_table(
        ["After 50 reviews", "After 500", "Ratio"],
        [[f"{early[0] / 1e6:.0f} MB", f"{late[0] / 1e6:.0f} MB", f"{late[0] / early[0]:.2f}"]],
    )
    _, cpu, size, rows = ((after - before) / 450 for before, after in zip(early, late, strict=True))
    print_table(
        ["Worker's CPU for a review", "Stored", "Rows written"], [[f"{cpu:.2f} s", f"{size / 1e3:.0f} KB", round(rows)]]
    )

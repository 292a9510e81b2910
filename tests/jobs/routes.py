from datetime import timedelta

from jobs.models import ERRAND
from jobs.queue import enqueue
from tests.permissions import COORDINATOR, Rule


def rules(world):
    job = {"job_id": enqueue(world.project, "Count", "builtins.id").pk}
    on_one_job = "job-progress cancel-job retry-job api-job api-cancel-job api-retry-job".split()
    waited_for = enqueue(world.project, "Lock shared clips", ERRAND, delay=timedelta(days=1))
    return {
        "errand": Rule(COORDINATOR, {"job_id": waited_for.pk}),
        "jobs": Rule(COORDINATOR),
        "api-jobs": Rule(COORDINATOR),
        **{name: Rule(COORDINATOR, job) for name in on_one_job},
    }

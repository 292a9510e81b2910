"""However a transaction ends, the next writer gets its turn."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import F

from jobs.models import Job
from tests.factories import make_project


def fail(job):
    raise IntegrityError


def fail_at_commit(job):
    Job.objects.filter(pk=job.pk).update(project=10**6)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("end", [fail, fail_at_commit, lambda job: connection.close()])
def test_writers_go_on_after_a_transaction_that_stored_nothing(end):
    job = make_project().jobs.create()
    with suppress(IntegrityError), transaction.atomic():
        Job.objects.update(attempt=100)
        end(job)

    def count(_):
        with transaction.atomic():
            Job.objects.update(attempt=F("attempt") + 1)
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(20), timeout=20))
    assert Job.objects.get().attempt == 20

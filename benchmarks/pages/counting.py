"""The `demeanor` command, noting each request's queries and CPU time in the file REQUEST_LOG.

Run it by its path, so that the process holds nothing of the benchmarks. What a request writes is
undone, so each visit finds the same project.
"""

import json
import os
import sys
import threading
import time
from pathlib import Path

from django.core.signals import request_finished, request_started
from django.db import close_old_connections, connection, transaction

request = threading.local()


def noted(execute, sql, *arguments):
    began = time.perf_counter()
    try:
        result = execute(sql, *arguments)
        # SQLite counts inserted rows only once their ids have been fetched.
        touched = sql.startswith(("UPDATE", "DELETE")) and arguments[-1]["cursor"].rowcount > 0
        request.wrote |= touched or sql.startswith("INSERT")
        return result
    finally:
        request.queries.append((time.perf_counter() - began, sql[:1500]))


def started(environ, **signal):
    request.queries, request.began, request.undo = [], time.thread_time(), None
    request.wrote = False
    if environ["REQUEST_METHOD"] != "GET":
        request.undo = transaction.atomic()
        request.undo.__enter__()
    connection.execute_wrappers[:] = [noted]


def deferred():
    """The arguments of the errand that this request left to a worker, if it did."""
    from jobs.models import ERRAND, Job  # needs Django to be set up

    if not connection.needs_rollback:
        waiting = Job.objects.filter(state="queued", queue="errands", function=ERRAND)
        return waiting.values_list("arguments", flat=True).last()


def finished(**signal):
    cpu = time.thread_time() - request.began
    connection.execute_wrappers.clear()
    errand = None
    if request.undo:
        errand = deferred()
        transaction.set_rollback(True)
        request.undo.__exit__(None, None, None)
    line = {"cpu": cpu, "queries": len(request.queries), "slowest": sorted(request.queries)[-4:]}
    line |= {"wrote": request.wrote, "errand": errand}
    with Path(os.environ["REQUEST_LOG"]).open("a") as log:
        print(json.dumps(line), file=log)


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[2])
    from demeanor.cli import main

    request_started.connect(started)
    # The transaction must end before Django looks at the connection.
    request_finished.disconnect(close_old_connections)
    request_finished.connect(finished)
    request_finished.connect(close_old_connections)
    main()

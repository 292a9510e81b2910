"""The `demeanor` command, noting each request's number of queries in the file REQUEST_LOG.

Run it by its path, so that the process holds nothing of the benchmarks. What a request writes is
undone, so each visit finds the same project.
"""

import json
import os
import sys
import threading
from pathlib import Path

from django.core.signals import request_finished, request_started
from django.db import close_old_connections, connection, transaction

request = threading.local()


def noted(execute, sql, *arguments):
    request.queries += 1  # keeping their text would add megabytes to the memory that is measured
    result = execute(sql, *arguments)
    # SQLite counts inserted rows only once their ids have been fetched.
    touched = sql.startswith(("UPDATE", "DELETE")) and arguments[-1]["cursor"].rowcount > 0
    request.wrote |= touched or sql.startswith("INSERT")
    return result


def started(environ, **signal):
    request.queries, request.wrote, request.undo = 0, False, None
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
    connection.execute_wrappers.clear()
    errand = None
    if request.undo:
        errand = deferred()
        transaction.set_rollback(True)
        request.undo.__exit__(None, None, None)
    line = {"queries": request.queries, "wrote": request.wrote, "errand": errand}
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

"""Bringing the database up to this version of the code."""

import gc
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from projects.refusal import Refusal


def migrate() -> None:
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise Refusal(f"Cannot open the database: {error}") from error
        applied = set(executor.loader.applied_migrations)
        require_known(applied, executor, "This database")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if applied and connection.vendor == "sqlite":
                print(f"Upgrading. The old database is kept as {_copy()}.", file=sys.stderr)
            call_command("migrate", verbosity=0, skip_checks=True)
            gc.collect()  # the historical models, which `serve` would otherwise keep


def require_known(applied: set[tuple[str, str]], executor: MigrationExecutor, what: str) -> None:
    """Older code must not write to tables that a newer version has changed."""
    loader = executor.loader
    unknown = applied - set(loader.disk_migrations or ())
    if any(app in loader.migrated_apps for app, _ in unknown):
        raise Refusal(f"{what} comes from a newer version of Demeanor. Upgrade this one first.")


def backup_path(reason: str, suffix: str) -> Path:
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"before-{reason}-{timezone.now():%Y%m%d-%H%M%S}.{suffix}"


def _copy() -> Path:
    path = backup_path("upgrade", "sqlite3")
    try:
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
    except sqlite3.Error as error:
        path.unlink(missing_ok=True)
        raise Refusal(f"Cannot back up the database, so it was not upgraded: {error}.") from error
    return path

"""Writing many rows at once. Django's own ways build an instance of each, and are far slower."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from django.db import connection, models, transaction
from django.db.models.deletion import get_candidate_relations_to_delete

BATCH = 2000
# The database takes the values of these as Python holds them.
PLAIN = (
    models.CharField,
    models.TextField,
    models.IntegerField,
    models.BooleanField,
    models.ForeignKey,
)


def insert_rows(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    /,
    *,
    batch: int = BATCH,
    **same: Any,
) -> None:
    """Each row has a value for each of `columns`. Every other field is `same`, or its default."""
    given: list[Any] = [model._meta.get_field(name) for name in columns]
    rest: list[Any] = [f for f in model._meta.concrete_fields if f not in given]
    rest = [field for field in rest if not isinstance(field, models.AutoField)]
    drawn = [field for field in rest if field.name not in same and _draws_its_default(field)]
    fixed = [field for field in rest if field not in drawn]
    quote = connection.ops.quote_name
    names = [quote(field.column) for field in (*given, *drawn, *fixed)]
    statement = "INSERT INTO {} ({}) VALUES ({})".format(
        quote(model._meta.db_table), ", ".join(names), ", ".join(["%s"] * len(names))
    )
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        database, blank = cursor.db, model(**same) if fixed else None
        constants = [f.get_db_prep_save(f.pre_save(blank, True), database) for f in fixed]
        converted = [(n, f) for n, f in enumerate(given + drawn) if not isinstance(f, PLAIN)]

        def prepared() -> Iterator[list[Any]]:
            for row in rows:
                values = [*row, *(field.default() for field in drawn), *constants]
                for n, field in converted:
                    values[n] = field.get_db_prep_save(values[n], database)
                yield values

        waiting = prepared()
        while some := list(islice(waiting, batch)):
            cursor.executemany(statement, some)


def _draws_its_default(field: Any) -> bool:
    """As a token does, which must differ in every row."""
    return field.has_default() and callable(field.default) and field.default not in (dict, list)


def set_each(model: type[models.Model], column: str, values: Iterable[tuple[int, int]]) -> None:
    """Set a column of whole numbers, from pairs of a new value and an id."""
    table, column = map(connection.ops.quote_name, (model._meta.db_table, column))
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {table} SET {column} = %s WHERE id = %s", list(values))


def delete_rows(rows: models.QuerySet[Any]) -> None:
    """Delete rows and what cascades from them, with one statement for each relation.

    It sends no signals and deletes no files. If a row that restricts one of them stays, the
    database refuses the commit.
    """
    with transaction.atomic(savepoint=False):
        for relation in get_candidate_relations_to_delete(rows.model._meta):
            field: Any = relation.remote_field
            pointing = field.model._base_manager.filter(**{f"{field.name}__in": rows})
            if field.remote_field.on_delete is models.CASCADE:
                delete_rows(pointing)
            elif field.remote_field.on_delete is models.SET_NULL:
                pointing.update(**{field.name: None})
        rows._raw_delete(rows.db)

"""Queries that every answer runs. Building their SQL takes Django longer than running it."""

import inspect
from collections.abc import Callable, Iterable
from copy import copy
from functools import cache
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models

FIELDS = {int: models.BigIntegerField, str: models.TextField, UUID: models.UUIDField}


class _Argument(models.Expression):
    """Stands in the compiled query's parameters, where each call's value replaces it."""

    def __init__(self, position: int, kind: type) -> None:
        super().__init__(FIELDS[kind]())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any]]:
        return "%s", (self,)


def prepared[**P, Row](build: Callable[P, Iterable[Row]]) -> Callable[P, list[Row]]:
    """Call `build` once for its queryset, and from then on only run that with new arguments.

    So `build` may use its arguments, which are int, str or UUID, only as values of lookups.
    """
    signature = inspect.signature(build)

    @cache
    def compiled(vendor: str) -> tuple[Any, Any, str, Any]:
        """SQL and the reading of its rows differ by database, and a test process meets both."""
        kinds = (parameter.annotation for parameter in signature.parameters.values())
        queryset: Any = build(*(_Argument(*each) for each in enumerate(kinds)))  # type: ignore[arg-type,call-arg]
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.get_converters = lambda columns: converters
        return queryset, compiler, sql, parameters

    def run(*args: P.args, **kwargs: P.kwargs) -> list[Row]:
        values, database = signature.bind(*args, **kwargs).args, connections[DEFAULT_DB_ALIAS]
        queryset, compiler, sql, parameters = compiled(database.vendor)
        filled = [
            each.output_field.get_db_prep_value(values[each.position], database)
            if isinstance(each, _Argument)
            else each
            for each in parameters
        ]
        # Copies, as threads share the originals and each has a connection of its own.
        compiler, queryset = copy(compiler), queryset.all()
        compiler.connection, compiler.as_sql = database, lambda: (sql, filled)
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        return list(queryset)

    return run


def update_row(row: models.Model, raising: str = "", /, **values: Any) -> None:
    """Store `values` in the row and its instance. `raising` names a counter to raise in the row."""
    statement, fields = _update(type(row), tuple(values), raising)
    database = connections[DEFAULT_DB_ALIAS]
    given = zip(fields, [*values.values(), row.pk], strict=True)
    with database.cursor() as cursor:
        cursor.execute(statement, [field.get_db_prep_save(x, database) for field, x in given])
    vars(row).update(values)


@cache
def _update(model: type[models.Model], names: tuple[str, ...], raising: str) -> tuple[str, Any]:
    quote, meta = connections[DEFAULT_DB_ALIAS].ops.quote_name, model._meta
    fields: list[Any] = [*map(meta.get_field, names), meta.pk]
    *changes, which = (f"{quote(field.column)} = %s" for field in fields)
    changes += [f"{quote(raising)} = {quote(raising)} + 1"] * bool(raising)
    return f"UPDATE {quote(meta.db_table)} SET {', '.join(changes)} WHERE {which}", fields

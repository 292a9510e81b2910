"""Keeping queries quick whatever the database knows of its tables' sizes."""

from typing import Any

from django.core import paginator
from django.db import connection
from django.db.models import BigIntegerField, ExpressionWrapper, F, Func, QuerySet, Subquery
from django.db.models.query import ModelIterable


class Paginator(paginator.Paginator):
    """It finds a page's ids first, or the database would join and read every row that it skips."""

    def _get_page(self, rows: Any, *arguments: Any) -> paginator.Page:
        if isinstance(rows, QuerySet) and rows._iterable_class is ModelIterable:
            ids = list(rows.values_list("pk", flat=True))
            own = self.object_list.order_by()  # type: ignore[attr-defined]
            if not own.query.annotations:  # the ids have met its conditions, which mislead planners
                own.query.clear_where()
            found = {each.pk: each for each in own.filter(pk__in=ids)}
            rows = [found[pk] for pk in ids if pk in found]
        return paginator.Page(rows, *arguments)


def number_of(rows: QuerySet[Any]) -> Subquery:
    """A count for each row that is shown, where a join would count for all of them."""
    return Subquery(
        rows.order_by().values(n=Func(template="COUNT(*)", output_field=BigIntegerField()))
    )


def unindexed(field: str) -> ExpressionWrapper:
    """A foreign key that nearly all rows share, for a lookup that has a narrower way in.

    Without statistics, a database takes any index to be selective, and may pick this one.
    """
    return ExpressionWrapper(F(field) + 0, BigIntegerField())


def json_keys(rows: QuerySet[Any], field: str) -> list[str]:
    """Every key of a field that holds objects, in order, without decoding each row here."""
    described = rows.exclude(**{field: {}}).order_by().values(object=F(field))
    select, parameters = described.query.sql_with_params()
    each = "json_each(object)" if connection.vendor == "sqlite" else "jsonb_object_keys(object) key"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT DISTINCT key FROM ({select}) AS found, {each}", parameters)
        return sorted(key for (key,) in cursor.fetchall())

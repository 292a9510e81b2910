"""An action's arguments as JSON, in which a record is its model and id."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

from django.apps import apps
from django.db.models import Model, QuerySet
from django.utils.module_loading import import_string

from projects.refusal import Conflict


def packed(value: Any) -> Any:
    if isinstance(value, Model):
        return {"record": packed([value])}
    if is_dataclass(value):
        kind = type(value)
        return {"class": f"{kind.__module__}.{kind.__name__}", "fields": packed(vars(value))}
    if isinstance(value, Mapping):
        return {"items": packed(list(value.items()))}
    if not isinstance(value, list | tuple | QuerySet):
        return value
    items = list(value)
    if items and isinstance(items[0], Model) and len({x.__class__ for x in items}) == 1:
        return {"model": items[0]._meta.label, "ids": [each.pk for each in items]}
    return [packed(each) for each in items]


def unpacked(value: Any) -> Any:
    """With each record as it is now. A tuple or a queryset comes back as a list."""
    match value:
        case {"record": one}:
            return unpacked(one)[0]
        case {"class": name, "fields": fields}:
            return import_string(name)(**unpacked(fields))
        case {"items": pairs}:
            return dict(unpacked(pairs))
        case {"model": label, "ids": ids}:
            model = apps.get_model(label)
            found = model._default_manager.in_bulk(ids)
            if found.keys() != set(ids):
                raise Conflict(f"The {model._meta.verbose_name} has since been deleted.")
            return [found[pk] for pk in ids]
        case list():
            return [unpacked(each) for each in value]
    return value

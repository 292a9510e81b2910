"""The API validates with the pages' own forms, so that each rule is written once."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from django import forms
from rest_framework import serializers
from rest_framework.request import Request

from projects.refusal import Refusal

# Subclasses come before their parents.
SCALARS: list[tuple[type[forms.Field], type[serializers.Field]]] = [
    (forms.ModelChoiceField, serializers.IntegerField),
    (forms.BooleanField, serializers.BooleanField),
    (forms.FloatField, serializers.FloatField),
    (forms.IntegerField, serializers.IntegerField),
    (forms.FileField, serializers.FileField),
    (forms.JSONField, serializers.JSONField),
]
LISTS = (forms.MultipleChoiceField, forms.ModelMultipleChoiceField)


def valid_form[FormT: forms.BaseForm](
    request: Request, form_class: type[FormT], **kwargs: Any
) -> FormT:
    """The form filled from the request. A field that is left out takes its initial value."""
    sent = request.data
    if not isinstance(sent, Mapping):
        raise Refusal("Send a JSON object.")
    blank = form_class(**kwargs)
    if unknown := sorted(set(sent) - set(blank.fields)):
        raise Refusal(f"Unknown field: {', '.join(unknown)}. Use: {', '.join(blank.fields)}.")
    data = {}
    for name, field in blank.fields.items():
        if name not in sent:
            data[name] = blank[name].value()
        elif isinstance(field, LISTS) and hasattr(sent, "getlist"):
            data[name] = sent.getlist(name)
        elif isinstance(sent[name], dict | list) and not isinstance(
            field, (*LISTS, forms.JSONField)
        ):
            raise serializers.ValidationError({name: ["Send a single value."]})
        else:
            data[name] = sent[name]
    return _checked(form_class(data, request.FILES, **kwargs))


def valid_filters(request: Request, form_class: type[forms.Form], **kwargs: Any) -> dict[str, Any]:
    """What the query asks of a list, by the form that filters the page's list."""
    return _checked(form_class(request.query_params, **kwargs)).cleaned_data


def _checked[FormT: forms.BaseForm](form: FormT) -> FormT:
    if not form.is_valid():
        errors = {name: list(map(str, said)) for name, said in form.errors.items()}
        raise serializers.ValidationError(errors)
    return form


@cache
def schema_of(form_class: type[forms.BaseForm]) -> type[serializers.Serializer]:
    """A serializer that only describes the form, for `extend_schema(request=...)`."""
    declared = form_class.base_fields  # type: ignore[attr-defined]
    fields = {name: _described(field) for name, field in declared.items()}
    app = form_class.__module__.partition(".")[0].title()  # two apps may use one name
    return type(app + form_class.__name__, (serializers.Serializer,), fields)


def _described(field: forms.Field) -> serializers.Field:
    options: dict[str, Any] = {
        "required": field.required and field.initial is None,
        "help_text": field.help_text or field.label,
    }
    if isinstance(field, LISTS):
        return serializers.ListField(child=_scalar(field), **options)
    return _scalar(field, **options)


def _scalar(field: forms.Field, **options: Any) -> serializers.Field:
    for form_field, serializer_field in SCALARS:
        if isinstance(field, form_field):
            return serializer_field(**options)
    if choices := list(getattr(field, "choices", [])):
        return serializers.ChoiceField(choices, **options)
    return serializers.CharField(**options)

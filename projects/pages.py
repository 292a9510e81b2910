"""What all pages share: binding a form, showing a Refusal on it, and paging a list."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.paginator import Page
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from projects.queries import Paginator
from projects.refusal import Refusal


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def bound[FormT: forms.BaseForm](
    request: HttpRequest, form_class: type[FormT], **kwargs: Any
) -> FormT:
    """The form filled from a POST, or blank for any other request."""
    if request.method == "POST":
        return form_class(request.POST, request.FILES, **kwargs)
    return form_class(**kwargs)


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Turn a Refusal into an error on the form, which keeps what was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))


def page_of(request: HttpRequest, items: Any, size: int = 50) -> Page:
    """The page of `items` that the query asks for; `pagination.html` shows its links."""
    return Paginator(items, size).get_page(request.GET.get("page"))

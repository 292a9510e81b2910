"""Every field of every form on a page is one that the page's endpoints describe."""

import re
from collections import defaultdict
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

import pytest
from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator

from projects.models import User
from studies.building import create_study
from tests.factories import client_of
from tests.looks.filling import full_projects, previews
from tests.looks.finding import ROUTES, by_link, by_rule, of_project
from tests.parity import EXEMPT, PAGES
from tests.scoring.tally import TALLY
from tests.test_permissions import world  # noqa: F401

# Where a page names a field otherwise: by page, a pattern of its names, and the endpoint's field.
# None is for a control that only says what the page shows next.
RENAMED = {
    "cancel-job": {"next": None},
    "new-prompt": {"another": None},
    "new-question": {"another": None},
    "case": {"code-.*": "decisions"},
    "study-clips": {r"clip-\d+": "clips"},
    "signal-import": {"column|role": "columns", "own_rate": "rates", "clip|start|end": "cuts"},
    "code-import": {"confirm": None},  # an endpoint of its own
    # The endpoint takes each attribute that a clip has, and changes only what it is sent.
    "clip": {"attribute:.*|initial-transcript": None},
}


class Controls(HTMLParser):
    """The names that each form sends, by the method and address that it sends them to."""

    def __init__(self, address, html):
        super().__init__()
        self.address, self.forms, self.controls, self.inside = address, {}, [], None
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        given = dict(pairs)
        if tag == "form":
            self.inside = self.forms[given.get("id", len(self.forms))] = given
        elif tag in ("input", "select", "textarea", "button") and given.get("name"):
            self.controls.append((self.inside, given))

    def handle_endtag(self, tag):
        self.inside = None if tag == "form" else self.inside

    def __iter__(self):
        for form, control in self.controls:
            form = self.forms.get(control.get("form"), form)
            if form is not None and control["name"] != "csrfmiddlewaretoken":
                to = urljoin(self.address, control.get("formaction") or form.get("action"))
                route = resolve(urlsplit(to).path).url_name
                yield route, form.get("method", "get").lower() == "post", control["name"]


def described_fields():
    """By endpoint and by whether it writes, the names in its path, query and body."""
    schema, found = SchemaGenerator().get_schema(public=True), defaultdict(set)

    def names_in(part):
        if "$ref" in part:
            return names_in(schema["components"]["schemas"][part["$ref"].rpartition("/")[2]])
        return {*part.get("properties", ())}.union(*map(names_in, part.get("oneOf", ())))

    def shape(pattern):
        return re.sub(r"<[^>]*>|\{[^}]*\}", "*", pattern.lstrip("/"))

    routes = {shape(pattern): route for route, pattern in ROUTES.items()}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            own = found[routes[shape(path)], method != "get"]
            own |= {parameter["name"] for parameter in operation.get("parameters", ())}
            for content in operation.get("requestBody", {}).get("content", {}).values():
                own |= names_in(content["schema"])
    return found


def gaps(pages):
    described, sent = described_fields(), set()
    for page in pages:
        if page.who:
            reply = client_of(page.who).get(page.address, follow=True)
            sent |= set(Controls(reply.request["PATH_INFO"], reply.text))
    assert len(sent) > 100
    missing = defaultdict(list)
    for route, writes, name in sorted(sent):
        if route not in EXEMPT:
            others = RENAMED.get(route, {})
            known = next((others[x] for x in others if re.fullmatch(x, name)), name)
            if known and not any(known in described[each, writes] for each in PAGES[route]):
                missing[route].append(name)
    return dict(missing)


def test_the_forms_of_every_route(world):  # noqa: F811
    own = [page for page in by_rule(world) if page.arguments.get("kind") != TALLY.name]
    assert gaps(own) == {}


@pytest.mark.slow
def test_the_forms_of_full_projects_and_of_previews(transactional_db):
    user = User.objects.create(username="admin", is_superuser=True)
    sample, *others = (user.memberships.get(project=each) for each in full_projects(user))
    for kind in ("judging", "rating"):
        create_study(sample.project, None, f"A draft of {kind}", kind=kind)
    pages = [page for who in (sample, *others) for page in of_project(who)]
    assert gaps([*pages, *by_link(sample, previews(sample))]) == {}

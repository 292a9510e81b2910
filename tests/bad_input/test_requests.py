"""Whatever a request holds, no route fails on it."""

import json
import re
from functools import partial

import pytest
from bs4 import BeautifulSoup
from django.db import transaction
from django.urls import reverse

from projects import limits
from studies.answering import advance
from studies.enrolment import enrol
from tests.factories import client_of, make_clips
from tests.studies.running import launched
from tests.test_permissions import ROUTES, address, world  # noqa: F401

BODIES = {
    "nested": ("[" * 100_000 + "]" * 100_000, "levels deep"),
    "nested a little": ('{"name":' * 40 + "1" + "}" * 40, "levels deep"),
    "NUL": ('{"name": "a\\u0000"}', "U+0000"),
    "NUL in a key": ('{"\\u0000": 1}', "U+0000"),
    "surrogate": ('{"name": ["\\ud800"]}', "U+D800"),
    "NaN": ('{"name": NaN}', "NaN"),
    "infinite": ('{"name": 1e999}', "too large"),
    "huge": (f'{{"name": {2**64}}}', "too large"),
    "endless": (f'{{"name": {"9" * 100_000}}}', "digits"),
    "long": (f'{{"name": "{"a" * limits.BODY_BYTES}"}}', "16 MB"),
    "not UTF-8": (b'{"name": "\xff"}', "utf-8"),
}
VALUES = [
    None,
    True,
    -1,
    2**62,
    1e18,
    "",
    "9" * 30,
    "²",
    "nan",
    "a" * 300,
    [],
    [[]],
    ["9" * 30],
    {},
]


@pytest.mark.parametrize("case", BODIES)
def test_json_that_nothing_could_hold_is_refused_with_its_cause(admin, case):
    body, cause = BODIES[case]
    public = [] if "U+" in cause else [reverse("api-judge", args=["anybody"])]
    for url in (reverse("api-studies", args=["pilot"]), *public):
        reply = client_of(admin).post(url, body, content_type="application/json")
        assert reply.status_code == 400 and cause in reply.json()["detail"]


@pytest.mark.parametrize("odd", ["\0", "\ud800"], ids=["NUL", "surrogate"])
def test_a_judge_can_send_any_character_anywhere(project, client, odd):
    make_clips(project, 2)
    study = launched(project)
    person = enrol(study, "someone")
    trial = advance(person)["trials"][0]["token"]
    send = partial(client.post, content_type="application/json")
    for body in ({"responses": {odd: odd}}, {"measures": {odd: odd}}, {"trial": odd}):
        reply = send(reverse("api-judge", args=[person.token]), {"trial": trial} | body)
        assert reply.status_code == 400
    assert send(reverse("api-join", args=[study.token]), {"visitor": odd * 40}).status_code == 400


def test_a_mistyped_endpoint_answers_in_json(project, client):
    assert "no such endpoint" in client.get("/api/projects/pilot/studies/null/").json()["detail"]
    assert "<h1>Not found" in client.get("/p/pilot/studies/null/").text


def failures(client, requests):
    failed = []
    for method, url, data, options in requests:
        with transaction.atomic():
            response = getattr(client, method)(url, data, **options)
            transaction.set_rollback(True)
        if response.status_code >= 500:
            failed.append(f"{method} {url[:99]} {data!r:.80}: {response.exc_info[1]!r:.99}")
    return failed


@pytest.mark.slow
def test_no_address_fails(world):  # noqa: F811
    requests = []
    for name, route in ROUTES:
        url = address(world, name, route, "pilot")
        for odd in ("9" * 30, "0", "%00"):
            changed = [
                f"{url[: part.start()]}{odd}{url[part.end() :]}"
                for part in re.finditer(r"(?<=/)[^/]+", url)
                if part[0] in map(str, world.rules[name].arguments.values())
            ]
            query = "&".join(
                f"{key}={odd}" for key in ("page", "search", "status", "round", "copy")
            )
            requests += [("get", each, None, {}) for each in (*changed, f"{url}?{query}")]
    client = client_of(world.admin, raise_request_exception=False)
    assert not (failed := failures(client, requests)), "\n".join(failed)


@pytest.mark.slow
def test_no_field_of_any_form_fails(world):  # noqa: F811
    client, requests = client_of(world.admin, raise_request_exception=False), []
    for name, route in ROUTES:
        url = address(world, name, route, "pilot")
        page = client.get(url)
        if name == "logout" or "html" not in page.get("Content-Type", "") or page.streaming:
            continue
        for form in BeautifulSoup(page.text, "html.parser").select("form[method=post]"):
            fields = {each["name"]: each.get("value") or "1" for each in form.select("[name]")}
            for select in form.select("select[name]:has(option)"):
                fields[select["name"]] = select.select("option")[-1].get("value", "")
            fields.pop("csrfmiddlewaretoken", None)
            for key in list(fields)[:14]:
                for odd in ("9" * 30, "a\0b", "nan"):
                    requests.append(("post", form.get("action") or url, fields | {key: odd}, {}))
    assert len(requests) > 300
    assert not (failed := failures(client, requests)), "\n".join(failed)


@pytest.mark.slow
def test_no_field_of_the_api_fails(world):  # noqa: F811
    client, requests = client_of(world.admin, raise_request_exception=False), []
    schema = client.get(reverse("api-schema")).json()
    paths = {"/" + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route): (n, route) for n, route in ROUTES}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            content = operation.get("requestBody", {}).get("content", {})
            named = content.get("application/json", {}).get("schema", {}).get("$ref", "")
            fields = schema["components"]["schemas"].get(named.rpartition("/")[2], {})
            bodies = [{key: odd} for key in fields.get("properties", ()) for odd in VALUES]
            url = address(world, *paths[path], "pilot")
            options = {"content_type": "application/json"}
            if method != "get":
                requests += [(method, url, json.dumps(x), options) for x in [*bodies, [], 1, None]]
    assert len(requests) > 1000
    assert not (failed := failures(client, requests)), "\n".join(failed)

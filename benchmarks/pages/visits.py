"""What to ask of each route: its rule's own small records, and the project's large ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from django.urls import get_resolver, reverse

from annotation.exchange.exporting import LAYOUTS as CODE_LAYOUTS
from annotation.exchange.exporting import suffixes
from annotation.models import State
from annotation.reconciliation import Queue
from benchmarks.pages.filling import DRAFT, ROUND, STUDY
from benchmarks.pages.writes import Write, under_way, writes
from projects.models import Project
from scoring.analyses.registry import KINDS
from scoring.documents import report_of
from scoring.downloads import FORMATS
from scoring.models import Analysis
from scoring.reports.structure import Clips
from studies.exports import LAYOUTS
from tests.parity import writing_methods
from tests.permissions import Rule, routes

Choices = dict[str, dict[str, Any]]  # arguments, by a few words that tell them apart
PATTERNS = dict(routes(get_resolver().url_patterns))
READ_BY_POST = {"api-archive"}
# A route's lists are also asked for these.
QUERIES = {
    "clips": ["search=evening+speaker", "search=nowhere", "truth=deceptive&media_state=ready"],
    "speakers": ["search=9"],
    "round-codings": ["order=latest", "order=slowest", "state=open"],
    "reconcile": ["decided"],
    "study-participants": ["status=complete"],
    "clip-scores": ["search=lie"],
}


@dataclass(frozen=True)
class Visit:
    name: str
    address: str
    rule: Rule
    method: str = "GET"
    write: Write | None = None
    spare: bool = False  # made only if none before it was answered


Visits = Iterator[tuple[str, list[Visit]]]


def reading_visits(project: Project, rules: dict[str, Rule]) -> Visits:
    for route, own in _addresses(project, rules):
        if route in READ_BY_POST:
            yield route, [replace(visit, method="POST", write=Write()) for visit in own]
            continue
        searches = [
            replace(visit, name=f"{visit.name} ?{query}", address=f"{visit.address}?{query}")
            for visit in own
            for query in QUERIES.get(route, [])
            if not visit.spare
        ]
        yield route, sorted(own + searches, key=lambda visit: visit.spare)


def writing_visits(project: Project, rules: dict[str, Rule]) -> Visits:
    """By each method that writes. With nothing in `writes`, the body is empty."""
    with under_way(project):
        prepared = writes(project, rules)
        for route, usual in _addresses(project, rules):
            for method in () if route in READ_BY_POST else writing_methods(route):
                sent = prepared.pop((method, route), [Write()])
                own = [each for write in sent for each in _aimed(project, route, usual, write)]
                yield f"{method} {route}", [replace(visit, method=method) for visit in own]
    assert not prepared, f"No such routes: {list(prepared)}"


def _aimed(project: Project, route: str, usual: list[Visit], write: Write) -> list[Visit]:
    if write.at is not None:
        rule, name = usual[0].rule, f"{route} {write.words}".strip()
        usual = [Visit(name, _address(project, route, rule, [write.at]), rule)]
    query = write.query and f"?{write.query}"
    return [replace(visit, address=visit.address + query, write=write) for visit in usual]


def _addresses(project: Project, rules: dict[str, Rule]) -> Visits:
    by_route, by_argument = _large_records(project)
    for route in PATTERNS:
        rule, found = rules[route], []
        choices = [by_argument[name] for name in rule.arguments if name in by_argument]
        choices += [by_route[route]] if route in by_route else []
        for chosen in product(*(each.items() for each in choices)):
            name = " ".join(filter(None, [route, *(words for words, _ in chosen)]))
            found.append(Visit(name, _address(project, route, rule, [x for _, x in chosen]), rule))
        if choices:
            own = _address(project, route, rule, [])
            found.append(Visit(f"{route} (a small one)", own, rule, spare=True))
        yield route, found


def _address(project: Project, route: str, rule: Rule, chosen: list[dict[str, Any]]) -> str:
    arguments = (
        {"slug": project.slug} if "<slug:slug>" in PATTERNS[route] else {}
    ) | rule.arguments
    for given in chosen:
        arguments |= {name: given[name] for name in given.keys() & arguments.keys()}
    return reverse(route, kwargs=arguments)


def _large_records(project: Project) -> tuple[dict[str, Choices], dict[str, Choices]]:
    round_, study = project.rounds.get(name=ROUND), project.studies.get(name=STUDY)
    seat = round_.seats.order_by("pk").first()
    waiting = seat.assignments.filter(state=State.OPEN).order_by("position").first()
    lead = project.memberships.filter(role="admin").earliest("pk")
    entry = Queue(lead)[:1][0]
    analyses = {each.kind: each for each in project.analyses.brief().reverse()}
    by_argument = {
        "round_id": {"": {"round_id": round_.pk}},
        "seat": {"": {"seat": seat.token, "token": waiting.token}},
        "study_id": {
            "": {"study_id": study.pk},
            "(draft)": {"study_id": project.studies.get(name=DRAFT).pk},
        },
        "analysis_id": {f"({kind})": _parts_of(each) for kind, each in analyses.items()},
        "series": {f"({kind})": {"series": each.series} for kind, each in analyses.items()},
        "kind": {f"({kind})": {"kind": kind} for kind in KINDS},
    }
    tables = {suffix: {"suffix": suffix} for suffix in ("csv", "xlsx")}
    by_route = {
        **dict.fromkeys(["clips-table", "measurements-table"], tables),
        **{route: {"": {"token": study.token}} for route in ("join", "api-join")},
        "analysis-download": {name: {"format": name} for name in FORMATS},
        "study-download": {
            f"{layout}.{suffix}": {"layout": layout, "suffix": suffix}
            for layout, suffix in product(LAYOUTS, tables)
        },
        "codes-download": {
            f"{codes} {layout}.{suffix}": {"codes": codes, "layout": layout, "suffix": suffix}
            for codes, layouts in CODE_LAYOUTS.items()
            for layout in layouts
            for suffix in suffixes(codes, layout)[: None if layout == "wide" else 1]
        },
        "api-case": {"": {"token": entry.token}},
    }
    return by_route, by_argument


def _parts_of(analysis: Analysis) -> dict[str, Any]:
    """With its largest list of clips, if a table has any, and a clip that it has scored."""
    cells = [
        (cell.count, {"number": number, "row": row, "column": column})
        for number, table in enumerate(report_of(analysis).tables(), 1)
        for row, cells in enumerate(table.rows, 1)
        for column, cell in enumerate(cells, 1)
        if isinstance(cell, Clips)
    ]
    _, largest = max(cells, key=lambda each: each[0], default=(0, {"number": 1}))
    return {"analysis_id": analysis.pk, **largest}

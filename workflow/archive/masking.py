"""What every table and result passes through on its way into the archive."""

from collections.abc import Collection, Mapping
from itertools import compress
from typing import Any

from projects.models import Project
from scoring.analyses.registry import KINDS
from scoring.reports.outlines import Long
from scoring.reports.serial import to_data
from scoring.reports.structure import Section
from studies.models import Question
from workflow.archive.clips import DataTable

SPEAKER = "speaker"


def speaker_pseudonyms(project: Project) -> dict[str, str]:
    """By code. A speaker's code is often their name."""
    codes = project.speakers.order_by("pk").values_list("code", flat=True)
    return {code: f"S{number:03}" for number, code in enumerate(codes.iterator(), 1)}


def pseudonymous(table: DataTable, pseudonyms: Mapping[str, str]) -> DataTable:
    stem, columns, rows = table
    if SPEAKER not in columns:
        return table
    at = list(columns).index(SPEAKER)
    masked = ([*row[:at], pseudonyms.get(row[at]), *row[at + 1 :]] for row in rows)
    return stem, columns | {SPEAKER: "A pseudonym, the same for all of a speaker's clips."}, masked


def with_pseudonyms(data: Any, pseudonyms: Mapping[str, str]) -> Any:
    """A result, in which a speaker's code always stands under the key `speaker`."""
    if isinstance(data, Long):
        return data.changed(lambda piece: with_pseudonyms(piece, pseudonyms))
    if isinstance(data, list):
        return [with_pseudonyms(each, pseudonyms) for each in data]
    if not isinstance(data, dict):
        return data
    return {
        key: pseudonyms.get(value)
        if key == SPEAKER and isinstance(value, str)
        else with_pseudonyms(value, pseudonyms)
        for key, value in data.items()
    }


def free_text_keys(project: Project) -> set[str]:
    questions = Question.objects.filter(study__project=project, kind=Question.Kind.TEXT)
    return set(questions.values_list("key", flat=True))


def without_columns(table: DataTable, names: Collection[str]) -> DataTable:
    stem, columns, rows = table
    kept = [name not in names for name in columns]
    if all(kept):
        return table
    return stem, dict(compress(columns.items(), kept)), (list(compress(row, kept)) for row in rows)


def without_quotes(record: dict[str, Any], sources: Collection[str]) -> dict[str, Any]:
    """An analysis's record. A classifier's top words, and the groups it compared, can be names."""

    def masked(sections: Any) -> Any:
        if isinstance(sections, Long):
            return sections.changed(masked)
        return [
            to_data(
                Section(each["title"], f"Left out, as this archive withholds {each['quotes']}.")
            )
            if each["quotes"] in sources
            else each | {"details": masked(each["details"])}
            for each in sections
        ]

    report, quoted = record["report"], KINDS[record["kind"]].verbatim
    result = {key: v for key, v in record["result"].items() if quoted.get(key) not in sources}
    return record | {"result": result, "report": report | {"sections": masked(report["sections"])}}

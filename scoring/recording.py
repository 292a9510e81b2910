"""The job that gathers an analysis's input, computes if it is new, and freezes the outcome."""

import platform
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string

from corpus.leaving_out import NONE, Omissions, omissions
from jobs.running import Run
from projects.bulk import insert_rows
from projects.models import Project
from projects.refusal import Refusal
from scoring.analyses.findings import Findings, computed
from scoring.analyses.kind import Parameters
from scoring.analyses.registry import KINDS
from scoring.analyses.sentences import sentences
from scoring.fingerprints import fingerprint, series_of
from scoring.freshness import Revisions
from scoring.models import Analysis, Part, Prediction
from scoring.reports.outlines import outlined
from scoring.reports.serial import to_data
from scoring.reports.structure import Note

LIBRARIES = ("numpy", "scipy", "scikit-learn")


def analyse(run: Run, kind: str, parameters: Parameters, refresh_for: str | None = None) -> None:
    """`refresh_for` is the revision that prompted a background refresh."""
    project, declared = run.project, KINDS[kind]
    # Taken first, so that an answer which arrives during the run makes the result stale.
    revision = Revisions(project).of(kind, parameters)
    declared.check_size(project, parameters)  # again, as it may have grown while this waited
    run.progress(0, "Reading the data")
    gather = import_string(declared.gather) if isinstance(declared.gather, str) else declared.gather
    data = gather(project, parameters)
    omitted = _omissions(project, parameters) if declared.omits_clips else NONE
    identity = {
        "series": series_of(kind, parameters),
        "input_hash": fingerprint(data if omitted == NONE else [data, omitted]),
        "versions": versions(),
    }
    analysis = project.analyses.brief().filter(**identity).first()
    findings, parts = None, []
    if analysis is None:
        findings = computed(import_string(declared.compute), data, parameters, run.progress)
        analysis = Analysis(
            project=project,
            kind=kind,
            label=declared.label(project, parameters),
            parameters=parameters,
            seed=parameters["seed"],
            simulated=project.simulated or declared.simulated(project, data),
            kept=False,
            **identity,
        )
        parts = _fill(analysis, _stating(omitted, findings))
    with run.finishing():
        analysis.revision, analysis.confirmed_at = revision, timezone.now()
        analysis.save(update_fields=None if findings else ["revision", "confirmed_at"])
        if findings:
            insert_rows(Part, ("number", "content"), enumerate(parts), analysis=analysis)
            _store_predictions(analysis, findings)
        if refresh_for is None:
            keep(analysis)
        _drop_unread(analysis)
        run.job.result = {"analysis": analysis.pk}


def keep(analysis: Analysis) -> None:
    """Someone has seen these figures and may cite them, so no refresh will replace the record."""
    if not analysis.kept:
        Analysis.objects.filter(pk=analysis.pk).update(kept=True)


@cache
def versions() -> dict[str, str]:
    own = {"demeanor": settings.VERSION, "python": platform.python_version()}
    return own | {name: version(name) for name in LIBRARIES}


def _omissions(project: Project, parameters: Parameters) -> Omissions:
    return omissions(project, *Project.objects.filter(pk=parameters.get("trained_on") or 0))


def _stating(omitted: Omissions, findings: Findings) -> Findings:
    if omitted == NONE:
        return findings
    text, report = sentences(*omitted.sentences), findings.report
    return replace(
        findings,
        result=findings.result | {"omissions": vars(omitted)},
        report=replace(
            report, notes=[*report.notes, Note(text)], method=sentences(report.method, text)
        ),
    )


def _fill(analysis: Analysis, findings: Findings) -> list[str]:
    """Returns the parts that go with it."""
    analysis.simulated |= findings.report.simulated
    libraries = ", ".join(f"{name} {number}" for name, number in versions().items())
    now = timezone.localtime()
    provenance = (
        f"Computed on {now.day} {now:%B %Y at %H:%M %Z} with seed {analysis.seed} "
        f"({libraries}). Input fingerprint: {analysis.input_hash[:12]}."
    )
    if KINDS[analysis.kind].watches and (credit := analysis.project.credit):
        provenance += f"\nThe project's data: {credit}"
    report: dict[str, Any] = to_data(
        replace(findings.report, simulated=analysis.simulated, provenance=provenance)
    )
    parts: list[str] = []
    analysis.report_outline = outlined(report, parts)
    analysis.result_outline = outlined(to_data(findings.result), parts)
    analysis.title, analysis.summary = report["title"], report["summary"]
    return parts


def _store_predictions(analysis: Analysis, findings: Findings) -> None:
    scored = {each.clip for each in findings.predictions}
    if scored and scored - set(analysis.project.clips.values_list("pk", flat=True)):
        raise Refusal("A clip was deleted while this was running. Run it again.")
    rows = ((each.clip, each.model, each.score, each.label) for each in findings.predictions)
    insert_rows(Prediction, ("clip", "model", "score", "label"), rows, analysis=analysis)


def _drop_unread(latest: Analysis) -> None:
    """One earlier refresh stays, since a list that someone has just loaded may link to it."""
    unread = latest.project.analyses.brief().filter(series=latest.series, kept=False)
    surplus = list(unread.exclude(pk=latest.pk).values_list("pk", flat=True)[1:])
    unread.filter(pk__in=surplus).delete()

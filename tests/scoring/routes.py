import io
from zipfile import ZipFile

from django.utils import timezone

from scoring.analyses.registry import KINDS
from scoring.reports.serial import to_data
from scoring.running import start
from scoring.stats.estimate import undefined
from tests.permissions import COORDINATOR, Rule
from tests.scoring.reports.examples import example_report
from tests.scoring.tally import TALLY


def stored_example(project, kind, **fields):
    """An analysis whose report has every kind of cell and chart."""
    report = to_data(example_report(simulated=project.simulated))
    defaults = {"parameters": {"seed": 1}, "series": "abc", "seed": 1, "versions": {}}
    return project.analyses.create(
        kind=kind,
        input_hash="abc",
        simulated=project.simulated,
        confirmed_at=timezone.now(),
        kept=True,
        title=report["title"],
        summary=report["summary"],
        report_outline=report,
        **defaults | {"result_outline": {}} | fields,
    )


def rules(world):
    kind = KINDS.setdefault("tally", TALLY)
    analysis = stored_example(world.project, kind.name)
    figures = io.BytesIO()
    with ZipFile(figures, "w") as archive:
        for number, _ in enumerate(example_report().charts(), 1):
            archive.writestr(f"figure-{number}.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    analysis.documents.create(format="figures", stale=False, content=figures.getvalue())
    one = {"analysis_id": analysis.pk}
    form = KINDS["training"].form(project=world.project)
    scored = stored_example(
        world.project,
        "training",
        parameters={field.name: field.value() for field in form},
        result_outline={"error": undefined("", 0, "")},
    )
    scored.predictions.create(clip=world.clips[0], score=0.5, label="truthful")
    arguments = {
        "clip-scores": {"analysis_id": scored.pk},
        "clip-score": {"analysis_id": scored.pk, "clip_id": world.clips[0].pk},
        "results api-analyses api-analysis-kinds": {},
        "new-analysis api-start-analysis": {"kind": kind.name},
        "analysis-run api-analysis-run": {
            "job_id": start(world.project, kind, {"seed": 1}, None).pk
        },
        "latest-analysis": {"series": analysis.series},
        "analysis rerun-analysis analysis-charts": one,
        "api-analysis api-rerun-analysis api-predictions": one,
        "analysis-chart analysis-table api-analysis-table": one | {"number": 1},
        "analysis-download analysis-preparing": one | {"format": "pdf"},
        "api-analysis-download": one | {"name": "csv"},
        "analysis-cell api-analysis-cell": one | {"number": 4, "row": 1, "column": 2},
    }
    return {
        name: Rule(COORDINATOR, given)
        for names, given in arguments.items()
        for name in names.split()
    }

"""Raters versus a model: who follows the speakers' own scores more closely, scale by scale."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.db.models import QuerySet

from corpus.names import column_key
from corpus.outcomes.catalogue import current_values
from projects.models import Project
from projects.refusal import Refusal
from projects.wording import counted
from scoring.analyses.judges.kind import StudySettings, study_label
from scoring.analyses.kind import Kind, Parameters
from scoring.analyses.outcomes.kind import OUTCOMES
from scoring.analyses.raters.data import Contest, ModelRun
from scoring.analyses.revisions import ANSWERS, CLIPS, OUTCOME_VALUES, PREDICTIONS
from scoring.analyses.scales.kind import gather_questionnaire
from scoring.analyses.sentences import listed
from scoring.models import Analysis
from studies.models import Study
from studies.ratings import studies_with_answers

NO_RATINGS = "No speaker has been rated yet. Launch a study that rates speakers."
NO_RUN = f"No model predicts outcomes yet. Run “{OUTCOMES.title}” first."


def _runs(project: Project) -> QuerySet[Analysis]:
    return project.analyses.filter(kind=OUTCOMES.name).unerased()


class RunField(forms.ModelChoiceField):
    def label_from_instance(self, run: Analysis) -> str:
        return f"Run {run.pk}: {run.label}"


class ContestSettings(StudySettings):
    field_order = ["study", "run"]

    study = forms.ModelChoiceField(
        Study.objects.none(),
        label="Raters",
        empty_label=None,
        error_messages={
            "required": NO_RATINGS,
            "invalid_choice": "Choose a study of this project in which speakers have been rated.",
        },
    )
    run = RunField(
        Analysis.objects.none(),
        label="Model",
        empty_label=None,
        help_text="Each rated scale is matched with the outcome of the same name.",
        error_messages={
            "required": NO_RUN,
            "invalid_choice": "Choose a run of this project that predicts outcomes.",
        },
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        runs = _runs(self.project).brief().order_by("-pk")  # type: ignore[attr-defined]
        self.fields["run"].queryset = runs  # type: ignore[attr-defined]
        self.fields["run"].initial = runs.values_list("pk", flat=True).first()

    def studies(self) -> QuerySet[Study]:
        return studies_with_answers(self.project, Study.Kind.RATING)


def _gather(project: Project, parameters: Parameters) -> Contest:
    ratings, run = gather_questionnaire(project, parameters), _run(project, parameters)
    predicted = {column_key(outcome["name"]): outcome for outcome in run.result["outcomes"]}
    rated = [scale for scale in ratings.scales if scale.about == "speaker"]
    matched = [scale for scale in rated if column_key(scale.name) in predicted]
    if not matched:
        raise Refusal(
            f"The raters rated {listed(scale.name for scale in rated) or 'no scale'}, and run "
            f"{run.pk} predicted {listed(each['name'] for each in predicted.values())}. A scale "
            "and its outcome need the same name."
        )
    outcomes = {scale.name: predicted[column_key(scale.name)] for scale in matched}
    for outcome in outcomes.values():
        _require_current(project, run, outcome)
    model = ModelRun(
        number=run.pk,
        label=run.label,
        method=run.report["method"],
        warnings=run.result["warnings"],
        simulated=run.simulated,
        cross_validated=not run.parameters.get("trained_on"),
        outcomes=outcomes,
    )
    unmatched = [scale.name for scale in rated if scale.name not in outcomes]
    return Contest(replace(ratings, scales=matched), model, unmatched, _runs(project).count() - 1)


def _run(project: Project, parameters: Parameters) -> Analysis:
    run = _runs(project).filter(pk=parameters["run"]).first()
    if run is None:
        raise Refusal("The run that this compares has been deleted. Choose another.")
    if run.result["unit"] != "speaker":
        raise Refusal(f"Run {run.pk} predicts outcomes of clips, and raters rate speakers.")
    return run


def _require_current(project: Project, run: Analysis, outcome: Mapping[str, Any]) -> None:
    """Or someone excluded since would still count, and a corrected score would not."""
    values = current_values(project).filter(key=column_key(outcome["name"]), clip=None)
    used = project.clips.filter(left_out="").values("speaker")
    now = dict(values.filter(speaker__in=used).values_list("speaker__code", "value"))
    if changed := sum(now.get(row["speaker"]) != row["observed"] for row in outcome["predictions"]):
        raise Refusal(
            f"“{outcome['name']}” has changed for {counted(changed, 'speaker')} since run "
            f"{run.pk}. Run that model again, and choose the new run."
        )


def _obstacle(project: Project) -> str:
    if not studies_with_answers(project, Study.Kind.RATING).exists():
        return NO_RATINGS
    return "" if _runs(project).exists() else NO_RUN


RATERS = Kind(
    name="raters",
    title="Raters versus a model",
    description="How closely human raters and a model of outcomes follow the speakers' own "
    "scores, on the same speakers, with a test of the difference on each scale.",
    form=ContestSettings,
    gather=_gather,
    compute="scoring.analyses.raters.compute.compute",
    # Watching predictions also has it erased with a run that trained on another project.
    watches=(CLIPS, ANSWERS, OUTCOME_VALUES, PREDICTIONS),
    label=lambda project, chosen: f"{study_label(project, chosen)}, and run {chosen['run']}",
    simulated=lambda project, data: data.run.simulated,
    obstacle=_obstacle,
)

"""Humans versus machine: a study's judges beside a classifier for each condition."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from corpus.models import Signal, Truth
from projects.models import Project
from projects.refusal import Refusal
from scoring.analyses.examples import gather_with_notes
from scoring.analyses.judges.kind import (
    StudySettings,
    gather_verdicts,
    study_label,
    without_answers,
)
from scoring.analyses.kind import Kind, Parameters
from scoring.analyses.revisions import ANSWERS, CLIPS, CODES, MEASUREMENTS, PREDICTIONS
from scoring.analyses.sizes import require_few_examples, without_stand_ins
from scoring.analyses.versus.data import (
    MODALITIES,
    Classifier,
    Contest,
    features_for,
    modalities_of,
    trained_classifier,
)
from scoring.learning.choices import Settings, default_sets
from scoring.learning.dataset import Dataset
from scoring.models import Analysis
from studies.models import Condition

# What the importer of scores calls each condition.
_SEES = {"text": "text", "audio": "audio", "silent": "silent_video", "full": "full_video"}


class VersusSettings(StudySettings):
    advanced = (*Condition.values, "also")
    # For the API's description. Each is replaced by a choice among the project's runs.
    text = audio = silent_video = full_video = forms.CharField(
        required=False, help_text="The id of a run to compare with. Empty: the recommended model."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        runs = list(_runs(self.project))
        has_signals = Signal.objects.filter(clip__project=self.project).exists()
        for name, title in Condition.choices:
            others = [
                (str(run.pk), f"Run {run.pk}: {run.label}")
                for run in runs
                if _fits(run, name, has_signals)
            ]
            self.fields[name] = forms.ChoiceField(
                label=f"Classifier for {title.lower()}",
                choices=[("", "The recommended model"), *others],
                required=False,
                error_messages={"invalid_choice": "Choose a run that reads only this modality."},
            )


def _runs(project: Project) -> QuerySet[Analysis]:
    return project.analyses.unerased().brief().filter(kind__in=("training", "imported-scores"))


def _fits(run: Analysis, condition: str, has_signals: bool) -> bool:
    """Whether it read nothing that the judges of this condition lacked."""
    if run.kind == "training":
        reads = modalities_of(run.parameters["features"] or default_sets(run.parameters["model"]))
        if not has_signals and len(reads) > 1:  # a default that it cannot have read
            reads.discard("signals")
    else:
        reads = MODALITIES[_SEES[run.parameters["sees"]]]
    return reads <= MODALITIES[condition]


def _gather(project: Project, parameters: Parameters) -> Contest:
    verdicts = gather_verdicts(project, parameters)
    if all(verdicts.truths[clip] is None for clip in set(verdicts.clip)):
        raise Refusal("None of the judged clips has a known truth. Set it in the clip library.")
    runs = {name: parameters[name] for name in verdicts.conditions if parameters[name]}
    chosen = {name: _classifier(project, pk) for name, pk in runs.items()}
    untrained = [name for name in verdicts.conditions if name not in chosen]
    too_large = {name: why for name in untrained if (why := _too_large(project, name))}
    needs_notes = any(each.reads_codes or each.reads_transcripts for each in chosen.values())
    examples = (
        gather_with_notes(project) if needs_notes or set(untrained) - set(too_large) else None
    )
    return Contest(
        verdicts,
        examples.dataset if examples else Dataset([]),
        examples.notes_on_codes if examples else [],
        chosen=chosen,
        too_large=too_large,
        other_runs=_runs(project).exclude(pk__in=runs.values()).count(),
        simulated=_runs(project).filter(pk__in=runs.values(), simulated=True).exists(),
    )


def _too_large(project: Project, condition: str) -> str:
    features = without_stand_ins([project.pk], features_for(condition))
    try:
        require_few_examples([project.pk], Settings(features))
    except Refusal as refusal:
        return str(refusal)
    return ""


def _classifier(project: Project, pk: str) -> Classifier:
    run = project.analyses.unerased().defer("report_outline").filter(pk=pk).first()
    if run is None:
        raise Refusal("A run that this compares has been deleted. Choose another classifier.")
    rows = run.predictions.order_by("clip__key").values_list("clip__name", "score", "label")
    predictions = {clip: (score, label == Truth.DECEPTIVE) for clip, score, label in rows}
    warnings = [
        "this classifier was chosen in place of the recommended one, and its scores are those "
        f"stored on {run.created_at.day} {run.created_at:%B %Y}."
    ]
    if run.parameters["holdout"] == "clip":
        warnings.append("speakers were not held out, so it can score by recognising people.")
    if run.kind == "training":
        features, method = run.result_outline["features"], run.result_outline["method"]
        return trained_classifier(run.label, features, predictions, method, warnings)
    reads = f"{Condition(_SEES[run.parameters['sees']]).label.lower()}, as stated on import"
    return Classifier(run.label, reads, False, predictions, warnings)


def _label(project: Project, parameters: Parameters) -> str:
    chosen = any(parameters[name] for name in Condition.values)
    return study_label(project, parameters) + (", classifiers chosen by hand" if chosen else "")


VERSUS = Kind(
    name="versus",
    title="Humans versus machine",
    description="Each judge's accuracy beside a classifier's, per condition and on the same clips. "
    "It trains the classifiers that it needs. For audio, first measure the voice, under Clips.",
    form=VersusSettings,
    gather=_gather,
    compute="scoring.analyses.versus.compute.compute",
    watches=(CLIPS, CODES, ANSWERS, MEASUREMENTS, PREDICTIONS),
    omits_clips=True,
    refreshes=True,
    label=_label,
    simulated=lambda project, contest: contest.simulated,
    obstacle=without_answers,
)

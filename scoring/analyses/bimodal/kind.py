"""The bimodal paper's experiments, as an analysis."""

from dataclasses import replace
from typing import Any

from django import forms

from projects import limits
from projects.models import Project
from projects.wording import counted
from scoring.analyses.classifiers.training import TRAINING, one_of, runs_field, without_truths
from scoring.analyses.examples import Gathered, gather_with_notes
from scoring.analyses.kind import Kind, Parameters, SettingsForm
from scoring.analyses.network_tools import stamp_for, tools_for
from scoring.analyses.sizes import require_few_truths
from scoring.learning.choices import (
    MODALITIES,
    NETWORK_FOLDS,
    PAIRED_MODALITIES,
    without_neural_extra,
)


class BimodalSettings(SettingsForm):
    advanced = ("folds",)

    modalities = forms.MultipleChoiceField(
        choices={name: MODALITIES[name].title for name in PAIRED_MODALITIES},
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages=one_of(PAIRED_MODALITIES),
        help_text="With none ticked, those that the clips have. With two, a clip needs both.",
    )
    runs = runs_field()
    folds = forms.IntegerField(
        initial=NETWORK_FOLDS,
        min_value=2,
        max_value=20,
        help_text="Speakers are dealt into this many groups, and each is held out in turn.",
    )

    def clean_modalities(self) -> list[str]:
        return [name for name in PAIRED_MODALITIES if name in self.cleaned_data["modalities"]]

    def clean(self) -> dict[str, Any] | None:
        if message := without_neural_extra():
            raise forms.ValidationError(message)
        return super().clean()


def _gather(project: Project, parameters: Parameters) -> Gathered:
    tools = tools_for(project, parameters["modalities"] or PAIRED_MODALITIES)
    return replace(gather_with_notes(project), tools=tools)


def _label(project: Project, parameters: Parameters) -> str:
    read = " + ".join(parameters["modalities"]) or "all modalities"
    return f"{read}, {counted(parameters['runs'], 'run')}, {parameters['folds']} folds".capitalize()


BIMODAL = Kind(
    name="bimodal",
    title="Bimodal experiments",
    description="Networks on transcripts, on physiological signals and on both, beside three "
    "classical models, within and across topics. One modality is enough. It takes minutes.",
    form=BimodalSettings,
    gather=_gather,
    compute="scoring.analyses.bimodal.compute.compute",
    watches=TRAINING.watches,
    stamp=lambda project, chosen: stamp_for(project, chosen["modalities"] or PAIRED_MODALITIES),
    omits_clips=True,
    label=_label,
    obstacle=lambda project: without_neural_extra() or without_truths(project),
    check_size=lambda project, parameters: require_few_truths(
        project, limits.BIMODAL_CLIPS, "Train one network at a time instead."
    ),
)

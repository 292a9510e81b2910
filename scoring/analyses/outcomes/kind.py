"""Training a model of numeric outcomes."""

from dataclasses import replace
from typing import Any

from django import forms

from corpus.models import Source
from corpus.names import column_key
from corpus.outcomes.catalogue import (
    current_values,
    names_with_values,
    outcomes_named,
    values_by_clip,
)
from projects import limits
from projects.models import Project
from scoring.analyses.classifiers import training
from scoring.analyses.classifiers.training import TrainingSettings, one_of, runs_field
from scoring.analyses.examples import Gathered
from scoring.analyses.kind import Kind, Parameters
from scoring.analyses.revisions import OUTCOME_VALUES
from scoring.analyses.sentences import listed
from scoring.learning.choices import BASELINE, OUTCOME_MODELS
from scoring.learning.dataset import Outcome


class OutcomesField(forms.MultipleChoiceField):
    def to_python(self, value: Any) -> list[str]:
        """Names in the project's own spelling and order, however they were typed."""
        typed = {column_key(name): name for name in super().to_python(value) or []}
        choices: Any = self.choices
        known = [name for name, _ in choices if typed.pop(column_key(name), None)]
        return [*known, *typed.values()]


class OutcomeSettings(TrainingSettings):
    field_order = ["outcomes"]

    outcomes = OutcomesField(
        widget=forms.CheckboxSelectMultiple,
        help_text="Choose outcomes of speakers or of clips, not both. Values may be missing.",
    )
    model = forms.ChoiceField(
        choices=OUTCOME_MODELS,
        initial=BASELINE,
        error_messages=one_of(OUTCOME_MODELS),
        help_text="Ridge regression is the baseline. Any other model is shown beside it.",
    )
    runs = runs_field(voting=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        known = names_with_values(self.project)
        field: Any = self.fields["outcomes"]
        field.choices = {name: f"{name} ({'speakers' if own else 'clips'})" for name, own in known}
        alike = [name for name, own in known if own == known[0][1]]
        field.initial = alike[: limits.OUTCOMES_PER_RUN]
        field.error_messages |= (
            one_of(name.replace("%", "%%") for name, _ in known)
            if known
            else dict.fromkeys(("required", "invalid_choice"), NO_OUTCOMES)
        )
        self.fields["features"].help_text = (
            "With none ticked, the model reads face and hand tracks or, if there are none, all "
            "that the clips have."
        )

    def clean_outcomes(self) -> list[str]:
        if len(names := self.cleaned_data["outcomes"]) > limits.OUTCOMES_PER_RUN:
            raise forms.ValidationError(f"Choose at most {limits.OUTCOMES_PER_RUN} for one run.")
        return names


def gather(project: Project, parameters: Parameters) -> Gathered:
    names = parameters["outcomes"]
    own = outcomes_named(project, names)
    data, values = training.gather(project, parameters), [values_by_clip(project, o) for o in own]
    sources = {source for outcome in own for source in outcome.sources}
    if data.trained_on:
        lender = Project.objects.get(pk=parameters["trained_on"])
        for found, outcome in zip(values, outcomes_named(lender, names), strict=True):
            found |= values_by_clip(lender, outcome)
            sources |= set(outcome.sources)
    columns = list(zip(names, values, strict=True))
    clips = [
        replace(clip, outcomes={name: of[clip.key] for name, of in columns if clip.key in of})
        for clip in data.dataset.clips
    ]
    declared = [Outcome(n, o.per_speaker, o.sources) for n, o in zip(names, own, strict=True)]
    return replace(
        data,
        dataset=replace(data.dataset, clips=clips, outcomes=declared),
        simulated=data.simulated or Source.SIMULATED in sources,
    )


def label(project: Project, parameters: Parameters) -> str:
    settings = training.label(project, parameters, "default features")
    return f"{listed(parameters['outcomes'], 4)}: {settings}"


NO_OUTCOMES = "Import outcomes, or collect them with a recording study's questionnaire, first."

OUTCOMES = Kind(
    name="outcomes",
    title="Predict outcomes",
    description="Predict numbers such as questionnaire scores from behaviour, test on speakers "
    "that the model has never met, and audit the result.",
    form=OutcomeSettings,
    gather=gather,
    compute="scoring.analyses.outcomes.compute.outcomes",
    watches=(*training.TRAINING.watches, OUTCOME_VALUES),
    omits_clips=True,
    label=label,
    simulated=lambda project, data: data.simulated,
    obstacle=lambda project: "" if current_values(project).exists() else NO_OUTCOMES,
    authorize=training.authorize,
    check_size=training.check_size,
    verbatim={"contributions": "transcripts", "breakdowns": "attributes"},
)

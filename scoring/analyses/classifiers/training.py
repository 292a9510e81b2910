"""Training a classifier, and the trial paper's experiments."""

from dataclasses import replace
from typing import Any

from django import forms

from corpus.outcomes.catalogue import current_values
from projects import limits
from projects.models import Membership, Project, Role, User
from projects.refusal import Refusal
from projects.wording import counted
from scoring.analyses.examples import Gathered, gather_with_notes
from scoring.analyses.kind import Kind, Parameters, SettingsForm
from scoring.analyses.network_tools import stamp_for, tools_for
from scoring.analyses.revisions import CLIPS, CODES, MEASUREMENTS
from scoring.analyses.sentences import listed
from scoring.analyses.sizes import require_few_examples, require_few_truths
from scoring.learning.choices import (
    FEATURE_SETS,
    HOLDOUTS,
    MODELS,
    NETWORKS,
    OUTCOME_MODELS,
    RECOMMENDED,
    RUNS,
    holdout_title,
    settings_of,
    without_neural_extra,
)

COMPUTE = "scoring.analyses.classifiers.compute"


def one_of(names: Any) -> dict[str, str]:
    return {"invalid_choice": f"“%(value)s” is not one of {listed(names, joint='or')}."}


def trainable_by(user: User | None) -> Any:
    """The projects whose truths this user may see. Whoever runs a command may see them all."""
    if user is None:
        return Project.objects.all()
    sighted = Membership.objects.active().filter(user=user, role__in=(Role.COORDINATOR, Role.ADMIN))
    return Project.objects.filter(pk__in=sighted.values("project"))


def _odd(runs: int) -> None:
    if runs % 2 == 0:
        raise forms.ValidationError("Give an odd number, so that the vote cannot tie.")


def runs_field(voting: bool = True) -> forms.IntegerField:
    joined = "vote" if voting else "are averaged"
    return forms.IntegerField(
        label="Runs of a network",
        initial=RUNS,
        min_value=1,
        max_value=25,
        validators=[_odd] if voting else [],
        help_text=f"A network is trained this many times from different seeds. The runs {joined}.",
    )


class TrainingSettings(SettingsForm):
    advanced = ("train_topic", "test_topic", "trained_on", "folds", "runs")

    model = forms.ChoiceField(
        choices=MODELS,
        initial=RECOMMENDED,
        error_messages=one_of(MODELS),
        help_text="The recommended model weighs each modality by how well it does on new speakers.",
    )
    features = forms.MultipleChoiceField(
        choices={name: title for name, (_, title) in FEATURE_SETS.items()},
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages=one_of(FEATURE_SETS),
        help_text="With none ticked, the model uses all that the clips have.",
    )
    holdout = forms.ChoiceField(
        choices=HOLDOUTS,
        initial="speaker",
        error_messages=one_of(HOLDOUTS),
        help_text="Holding out only clips lets a model score by recognising people.",
    )
    train_topic = forms.CharField(label="Train only on the topic", required=False)
    test_topic = forms.CharField(
        label="Test only on the topic",
        required=False,
        help_text="Name one topic, and the others take the other side. Name the same in both to "
        "stay within it.",
    )
    trained_on = forms.ModelChoiceField(
        Project.objects.none(),
        label="Train on another project",
        required=False,
        empty_label="No, this one",
        error_messages={"invalid_choice": "Choose another project that you coordinate."},
        help_text="The model is then tested on this project's clips.",
    )
    folds = forms.IntegerField(
        required=False,
        min_value=2,
        max_value=200,
        help_text="If empty, one speaker is left out at a time, unless that would be slow. A "
        "network takes five.",
    )
    runs = runs_field()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        others = trainable_by(self.user).exclude(pk=self.project.pk).order_by("name")
        self.fields["trained_on"].queryset = others  # type: ignore[attr-defined]

    def clean_model(self) -> str:
        if self.cleaned_data["model"] in NETWORKS and (message := without_neural_extra()):
            raise forms.ValidationError(message)
        return self.cleaned_data["model"]

    def clean_features(self) -> list[str]:
        return [name for name in FEATURE_SETS if name in self.cleaned_data["features"]]


def authorize(user: User | None, parameters: Parameters) -> None:
    other = parameters["trained_on"]
    if other and not trainable_by(user).filter(pk=other).exists():
        raise Refusal("This model trains on another project, which you do not coordinate.")


def check_size(project: Project, parameters: Parameters) -> None:
    lender = [int(parameters["trained_on"])] if parameters["trained_on"] else []
    require_few_examples([project.pk, *lender], settings_of(parameters))


def gather(project: Project, parameters: Parameters) -> Gathered:
    other = parameters.get("trained_on")
    lender = Project.objects.filter(pk=other).first() if other else None
    if other and lender is None:
        raise Refusal("The project that this model trains on has been deleted.")
    data, read = gather_with_notes(project, lender), NETWORKS.get(parameters.get("model", ""))
    return replace(data, tools=tools_for(project, read)) if read else data


def held_out_in(project: Project, parameters: Parameters) -> str:
    has_speakers = project.clips.filter(speaker__isnull=False).exists()
    return holdout_title(parameters["holdout"], has_speakers).lower()


def label(project: Project, parameters: Parameters, unnamed: str = "all features") -> str:
    lender = Project.objects.filter(pk=parameters["trained_on"]).first()
    parts = [
        (MODELS | OUTCOME_MODELS)[parameters["model"]],
        "" if parameters["model"] in NETWORKS else " + ".join(parameters["features"]) or unnamed,
        held_out_in(project, parameters),
        f"trained on {lender.name}" if lender else "",
        parameters["train_topic"] and f"trained on {parameters['train_topic']}",
        parameters["test_topic"] and f"tested on {parameters['test_topic']}",
        parameters["folds"] and f"{parameters['folds']} folds",
        counted(parameters["runs"], "run") if parameters["model"] in NETWORKS else "",
    ]
    return ", ".join(filter(None, parts))


def without_truths(project: Project) -> str:
    if project.clips.exclude(truth="").exists():
        return ""
    if current_values(project).exists():
        return "No clip has a known truth. For this project's numbers, choose Predict outcomes."
    return "Add clips whose truth is known first."


TRAINING = Kind(
    name="training",
    title="Train a classifier",
    description="Tell lies from truths by behaviour, test on speakers that the model "
    "has never met, and audit what it learned.",
    form=TrainingSettings,
    gather=gather,
    compute=f"{COMPUTE}.training",
    watches=(CLIPS, CODES, MEASUREMENTS),
    stamp=lambda project, chosen: stamp_for(project, NETWORKS.get(chosen.get("model", ""), ())),
    omits_clips=True,
    label=label,
    simulated=lambda project, data: data.simulated,
    obstacle=without_truths,
    authorize=authorize,
    check_size=check_size,
    verbatim={
        "contributions": "transcripts",
        "clip_contributions": "transcripts",
        "breakdowns": "attributes",
    },
)

REPRODUCTION = Kind(
    name="reproduction",
    title="Reproduce the trial paper",
    description="Run the experiments of Pérez-Rosas and others (2015) on these clips, under the "
    "paper's protocol and with speakers held out.",
    form=SettingsForm,
    gather=gather,
    compute=f"{COMPUTE}.reproduction",
    watches=(CLIPS, CODES, MEASUREMENTS),
    omits_clips=True,
    obstacle=without_truths,
    check_size=lambda project, parameters: require_few_truths(
        project, limits.REPRODUCTION_CLIPS, "Train single models instead."
    ),
)

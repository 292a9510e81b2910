"""The settings of a planned study."""

from dataclasses import fields
from typing import Any

from django import forms

from projects import limits
from projects.models import Project
from projects.wording import counted
from scoring.analyses.kind import Kind, Parameters, SettingsForm
from scoring.stats.plan import DESIGNS, Plan

_PERCENTAGES = ("accuracy", "difference")


def _spread(label: str, initial: float) -> forms.FloatField:
    return forms.FloatField(
        label=label,
        initial=initial,
        min_value=0,
        max_value=3,
        help_text="A standard deviation on the probit scale, where the noise of one trial is 1.",
    )


class PlanSettings(SettingsForm):
    clips = forms.IntegerField(initial=Plan.clips, min_value=4, max_value=10_000)
    speakers = forms.IntegerField(initial=Plan.speakers, min_value=2)
    judges = forms.IntegerField(
        initial=Plan.judges, min_value=2, max_value=10_000, help_text="In all conditions together."
    )
    conditions = forms.IntegerField(initial=Plan.conditions, min_value=1, max_value=4)
    design = forms.ChoiceField(choices=DESIGNS.items(), initial=Plan.design)
    clips_per_judge = forms.IntegerField(
        required=False, min_value=4, help_text="Leave this empty if each judge sees every clip."
    )
    accuracy = forms.FloatField(
        label="Expected accuracy of the judges (%)",
        initial=round(Plan.accuracy * 100),
        min_value=5,
        max_value=95,
    )
    difference = forms.FloatField(
        label="Difference to detect (percentage points)",
        initial=round(Plan.difference * 100),
        min_value=0.5,
    )
    speaker_spread = _spread("Speakers differ in how honest they seem", Plan.speaker_spread)
    clip_spread = _spread("One speaker's clips differ", Plan.clip_spread)
    clip_by_condition_spread = _spread(
        "A clip differs between conditions", Plan.clip_by_condition_spread
    )
    judge_bias_spread = _spread("Judges differ in suspicion", Plan.judge_bias_spread)
    judge_skill_spread = _spread("Judges differ in skill", Plan.judge_skill_spread)
    simulations = forms.IntegerField(initial=400, min_value=50, max_value=2000)

    advanced = (*(f.name for f in fields(Plan) if f.name.endswith("_spread")), "simulations")

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        plan = _plan(self.cleaned_data)
        if plan.speakers > plan.clips:
            self.add_error("speakers", "There cannot be more speakers than clips.")
        if (plan.clips_per_judge or 0) > plan.clips:
            self.add_error("clips_per_judge", "A judge cannot see more clips than there are.")
        if plan.design == "between" and plan.judges < 2 * plan.conditions:
            self.add_error("judges", "This design needs at least two judges for each condition.")
        if plan.accuracy + plan.difference > 0.99:
            self.add_error("difference", "Accuracy and difference together cannot pass 99%.")
        if plan.judgments > limits.PLANNED_JUDGMENTS:
            most = f"{limits.PLANNED_JUDGMENTS:,}"
            self.add_error(
                "judges", f"That makes {plan.judgments:,} judgments; the most is {most}."
            )
        return self.cleaned_data


def _plan(parameters: Parameters) -> Plan:
    settings = {each.name: parameters[each.name] for each in fields(Plan)}
    return Plan(**settings | {name: settings[name] / 100 for name in _PERCENTAGES})


def _label(project: Project, parameters: Parameters) -> str:
    return f"{counted(parameters['judges'], 'judge')}, {counted(parameters['clips'], 'clip')}"


PLANNING = Kind(
    name="planning",
    title="Planning: precision and power",
    description="Before you recruit: how wide the intervals will be, and the power to detect a "
    "difference.",
    form=PlanSettings,
    gather=lambda project, parameters: _plan(parameters),
    compute="scoring.analyses.planning.compute.compute",
    label=_label,
)

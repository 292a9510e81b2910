"""The forms of rounds. Their cleaned data are the arguments of the action they feed."""

import re
from itertools import count
from math import ceil
from typing import Any, cast

from django import forms
from django.db.models import QuerySet

from annotation.choosing import video_clips
from annotation.models import Round, Source, State
from annotation.schemes import current_schemes, mumin_scheme
from corpus.models import Clip
from corpus.names import clip_key, name_key
from projects import limits
from projects.forms import RecordsField
from projects.members import current_members
from projects.models import Membership, Project

NAMES = forms.Textarea({"rows": 3})
PAPER_SHARED, PAPER_CLIPS = 56, 121
ORDER_NAMES = {
    "clip": "By clip",
    "latest": "Finished, latest first",
    "quickest": "Finished, quickest first",
    "slowest": "Finished, slowest first",
}
FEEDS_FINAL: dict[str, Any] = {
    "label": "Count towards final codes",
    "help_text": "Classifiers use final codes. Where counted rounds or imports differ on a clip, "
    "it goes to reconciliation.",
}
JOINT: dict[str, Any] = {
    "label": "Annotators reconcile their own disagreements",
    "help_text": "Once you lock a clip, its annotators see each other’s codes and can decide.",
}


class MembersField(RecordsField):
    widget = forms.CheckboxSelectMultiple
    default_error_messages = {"required": "Choose at least one member of the project."}

    def label_from_instance(self, member: Membership) -> str:
        return f"{member} (can see the truth)" if member.could_see_truth else str(member)


def _offer(form: forms.Form, name: str, choices: QuerySet[Any]) -> None:
    cast(forms.ModelChoiceField, form.fields[name]).queryset = choices


def _clips_named(project: Project, text: str) -> list[Clip]:
    """One name to a line, or separated by commas where no clip has the whole line as its name."""
    lines = [line for line in text.splitlines() if line.strip()]
    parts = {line: [x for x in re.split(r"[,;\t]", line) if x.strip()] for line in lines}
    keys = {clip_key(name) for line in lines for name in (line, *parts[line])}
    if sum(map(len, parts.values())) > limits.NAMED_CLIPS:
        raise forms.ValidationError(f"Name at most {limits.NAMED_CLIPS:,} clips at a time.")
    known = {clip.key: clip for clip in project.clips.filter(key__in=keys)}
    names = [x for line in lines for x in ([line] if clip_key(line) in known else parts[line])]
    if unknown := [name.strip() for name in names if clip_key(name) not in known]:
        raise forms.ValidationError(f"There is no clip called {', '.join(unknown[:5])}.")
    return list(dict.fromkeys(known[clip_key(name)] for name in names))


class ClipChoiceForm(forms.Form):
    clips = forms.ChoiceField(
        choices=[
            ("all", "Every clip with video"),
            ("uncoded", "Those not yet coded or waiting to be"),
            ("named", "Those named below"),
        ],
        initial="all",
        widget=forms.RadioSelect,
    )
    names = forms.CharField(
        required=False, widget=NAMES, label="Clip names", help_text="One to a line."
    )
    shared = forms.IntegerField(
        required=False,
        min_value=0,
        label="Shared clips",
        help_text="Exactly this many are coded by more than one person, which gives agreement. "
        "The rest are split. Leave it empty to share them all.",
    )

    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.project = project

    def clean_names(self) -> list[Clip]:
        return _clips_named(self.project, self.cleaned_data["names"])

    def clean(self) -> None:
        data = self.cleaned_data
        if "clips" not in data or "names" not in data:
            return
        named = data.pop("names")
        if bool(named) != (data["clips"] == "named"):
            self.add_error("names", "Choose “Those named below” and name clips, or do neither.")
        elif named:
            data["clips"] = named


def _next_name(project: Project) -> str:
    taken = set(map(name_key, project.rounds.values_list("name", flat=True)))
    start = project.rounds.filter(source=Source.HUMAN).count() + 1
    return next(name for n in count(start) if name_key(name := f"Round {n}") not in taken)


class RoundForm(ClipChoiceForm):
    name = forms.CharField(max_length=limits.NAME_CHARACTERS)
    scheme: forms.Field = forms.ModelChoiceField(None, required=False, empty_label=None)
    annotators = MembersField(None)
    coders = forms.IntegerField(
        required=False,
        min_value=2,
        label="Coders for each shared clip",
        help_text="Leave it empty for all the annotators.",
    )
    hold_rest = forms.BooleanField(
        required=False,
        label="Hold back the rest until I release them",
        help_text="So that you can measure agreement and reconcile first. Otherwise shared clips "
        "are mixed in unmarked, which shows drift to the end.",
    )
    silent = forms.BooleanField(
        required=False,
        label="Silent video",
        help_text="Annotators get no sound, so that speech cannot colour their codes.",
    )
    timeline = forms.BooleanField(
        required=False,
        label="Timeline",
        help_text="Annotators mark when each gesture starts and ends.",
    )
    suggester: forms.Field = forms.ModelChoiceField(
        None,
        required=False,
        empty_label="None",
        label="Show suggestions from",
        help_text="Annotators see this machine’s codes. Theirs are then marked as assisted, and "
        "kept out of agreement.",
    )
    reference: forms.Field = forms.ModelChoiceField(
        None,
        required=False,
        empty_label="Final codes",
        label="Reference coding",
        help_text="To make one, code a few clips yourself in a round of their own, or import them.",
    )
    practice = forms.CharField(
        required=False,
        widget=NAMES,
        label="Practice clips",
        help_text="Names, one to a line. With none, practice has every clip of a round or import "
        "chosen above. Practice clips are left out of the real work.",
    )
    pass_mark = forms.IntegerField(
        min_value=0,
        max_value=100,
        initial=70,
        label="Pass mark (%)",
        help_text="The share of practice codes that must match before real coding starts.",
    )
    joint = forms.BooleanField(required=False, **JOINT)
    feeds_final = forms.BooleanField(required=False, initial=True, **FEEDS_FINAL)
    seed = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=2**31 - 1,
        help_text="Repeats an earlier draw. Leave it empty for a new one.",
    )

    def __init__(self, *args: Any, project: Project, paper: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, project=project, **kwargs)
        members = current_members(project)
        _offer(self, "reference", project.rounds.exclude(source=Source.MACHINE).order_by("-pk"))
        _offer(self, "suggester", project.rounds.filter(source=Source.MACHINE).order_by("-pk"))
        _offer(self, "scheme", current_schemes(project))
        _offer(self, "annotators", members)
        self.initial = {
            "name": _next_name(project),
            "scheme": mumin_scheme(project).pk,
            "annotators": [member.pk for member in members if not member.could_see_truth],
        }
        if not self.initial["annotators"]:
            self.fields["annotators"].error_messages["required"] = (
                "Every member can or could see the truth. Invite annotators under People, or "
                "choose members whose codes will be marked as not blind."
            )
        if paper:
            clips = video_clips(project).count()
            shared = PAPER_SHARED if clips > PAPER_SHARED else clips * PAPER_SHARED / PAPER_CLIPS
            self.initial |= {"shared": ceil(shared), "coders": 2, "hold_rest": True, "joint": True}

    def clean_practice(self) -> list[Clip]:
        return _clips_named(self.project, self.cleaned_data["practice"])


class ChangeForm(forms.Form):
    """The base of forms that change a round. On its own it asks for nothing."""

    def __init__(self, *args: Any, round_: Round, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.prepare(round_)

    def prepare(self, round_: Round) -> None:
        pass


class AddClipsForm(ClipChoiceForm):
    def __init__(self, *args: Any, round_: Round, **kwargs: Any) -> None:
        super().__init__(*args, project=round_.project, **kwargs)


class RoundSettingsForm(ChangeForm):
    name = forms.CharField(max_length=limits.NAME_CHARACTERS)
    feeds_final = forms.BooleanField(required=False, **FEEDS_FINAL)
    joint = forms.BooleanField(required=False, **JOINT)
    closed = forms.BooleanField(
        required=False, help_text="Nobody can code or correct clips until you reopen it."
    )

    def prepare(self, round_: Round) -> None:
        self.initial = {name: getattr(round_, name) for name in self.fields}
        if not round_.is_coded_here:
            self.fields["joint"].widget = self.fields["closed"].widget = forms.HiddenInput()


class AddAnnotatorsForm(ChangeForm):
    annotators = MembersField(None)

    def prepare(self, round_: Round) -> None:
        working = round_.seats.filter(active=True).values("rater__member")
        _offer(self, "annotators", current_members(round_.project).exclude(pk__in=working))


class HandOverForm(ChangeForm):
    leaver: forms.Field = forms.ModelChoiceField(None, label="From")
    annotators = MembersField(None, label="To")

    def prepare(self, round_: Round) -> None:
        _offer(self, "leaver", round_.seats.select_related("rater").order_by("rater__name"))
        _offer(self, "annotators", current_members(round_.project))


class ExcuseForm(ChangeForm):
    annotator: forms.Field = forms.ModelChoiceField(None)

    def prepare(self, round_: Round) -> None:
        _offer(self, "annotator", round_.seats.filter(attempt__gt=0).select_related("rater"))


class CodingsFilterForm(ChangeForm):
    annotator: forms.Field = forms.ModelChoiceField(
        None, required=False, empty_label="Every annotator"
    )
    state = forms.ChoiceField(choices=[("", "Any state"), *State.choices], required=False)
    order = forms.ChoiceField(choices=list(ORDER_NAMES.items()), required=False)

    def prepare(self, round_: Round) -> None:
        _offer(self, "annotator", round_.seats.select_related("rater").order_by("rater__name"))

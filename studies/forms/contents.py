"""A draft's own questions, and its choice of clips."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator

from corpus.forms import ClipFilterForm
from corpus.library import find_clips
from corpus.models import Clip
from projects import limits
from projects.forms import RecordsField
from projects.models import Project
from studies.models import Question
from studies.selection import Use

LARGEST = 1_000_000_000


class QuestionForm(forms.Form):
    prompt = forms.CharField(
        label="Question", max_length=limits.PHRASE_CHARACTERS, widget=forms.Textarea({"rows": 2})
    )
    stage = forms.ChoiceField(label="When", choices=Question.Stage, widget=forms.RadioSelect)
    kind = forms.ChoiceField(label="Answer", choices=Question.Kind, widget=forms.RadioSelect)
    low = forms.IntegerField(label="Lowest value", min_value=-LARGEST, max_value=LARGEST)
    high = forms.IntegerField(label="Highest value", min_value=-LARGEST, max_value=LARGEST)
    low_label = forms.CharField(label="Label of the lowest", required=False, max_length=200)
    high_label = forms.CharField(label="Label of the highest", required=False, max_length=200)
    options = forms.CharField(
        required=False,
        max_length=limits.PAGE_CHARACTERS,
        widget=forms.Textarea({"rows": 4}),
        help_text="One on each line.",
    )
    required = forms.BooleanField(label="It must be answered", required=False)
    scale = forms.CharField(
        label="Item of the scale",
        required=False,
        max_length=100,
        widget=forms.TextInput({"list": "scale-names"}),
        help_text="Questions that name the same scale are scored together. Participants never "
        "see the name.",
    )
    reverse_keyed = forms.BooleanField(
        label="Reverse-keyed: a high answer means less of the scale", required=False
    )
    key = forms.CharField(
        label="Column in exports",
        required=False,
        max_length=60,
        validators=[
            RegexValidator(
                r"^[A-Za-z][A-Za-z0-9_]*\Z", "Start with a letter, then use letters, digits and _."
            )
        ],
        help_text="Leave empty to name it after the question.",
    )

    def __init__(self, *args: Any, question: Question, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {name: getattr(question, name) for name in self.fields}
        self.fields["stage"].choices = question.study.stages  # type: ignore[attr-defined]
        if question.study.is_recording and question.stage == Question.Stage.TRIAL:
            self.initial["stage"] = Question.Stage.AFTER


class PlaceForm(forms.Form):
    place = forms.IntegerField(
        min_value=1, max_value=limits.QUESTIONS, help_text="From 1, among those of its stage."
    )


class ClipUseForm(ClipFilterForm):
    """Sets the use of every clip that matches the filters."""

    use = forms.ChoiceField(choices=Use)
    clips = RecordsField(
        Clip.objects.none(), required=False, help_text="Ids. Without any, all that match."
    )

    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.project = project
        self.fields["clips"].queryset = project.clips.all()  # type: ignore[attr-defined]

    def uses(self) -> dict[int, str]:
        filters = {name: self.cleaned_data[name] for name in ClipFilterForm.base_fields}
        ids = find_clips(self.project, **filters).order_by().values_list("pk", flat=True).iterator()
        named = {clip.pk for clip in self.cleaned_data["clips"]}
        return {pk: self.cleaned_data["use"] for pk in ids if not named or pk in named}

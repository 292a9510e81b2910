"""How a kind of analysis is declared. docs/reports.md has an example."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django import forms

from projects.models import Project, User
from scoring.reports.structure import Source

Parameters = dict[str, Any]


class SettingsForm(forms.Form):
    """One form for page, API and command. Its cleaned data become the parameters."""

    advanced: tuple[str, ...] = ()  # fields that the page folds away, with the seed

    seed = forms.IntegerField(
        initial=1,
        min_value=0,
        max_value=2**31 - 1,
        help_text="The same data, settings and seed always give the same result.",
    )

    def __init__(self, *args: Any, project: Project, user: User | None = None, **kwargs: Any):
        super().__init__(*args, **kwargs)
        self.project, self.user = project, user

    def main_fields(self) -> list[forms.BoundField]:
        return [each for each in self if each.name not in (*self.advanced, "seed")]

    def folded_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in (*self.advanced, "seed") if name in self.fields]

    def folded_errors(self) -> bool:
        return any(each.errors for each in self.folded_fields())


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    description: str
    form: type[SettingsForm]
    # Reads the input, in a fixed order. A function or, if it needs NumPy, a dotted path.
    gather: Callable[[Project, Parameters], Any] | str
    # The dotted path of (input, parameters, progress) -> Findings, imported only by workers.
    compute: str
    # Cheap functions whose answer changes whenever the input might have.
    watches: tuple[Callable[[Project], str], ...] = ()
    # Likewise, for what a run with these settings reads from outside the database.
    stamp: Callable[[Project, Parameters], str] = lambda project, parameters: ""
    # It leaves out the clips that have `left_out`, so its report counts them.
    omits_clips: bool = False
    refreshes: bool = False
    label: Callable[[Project, Parameters], str] = lambda project, parameters: ""
    # For input that is simulated although its project is not.
    simulated: Callable[[Project, Any], bool] = lambda project, data: False
    # Why it cannot run yet, for the Results page.
    obstacle: Callable[[Project], str] = lambda project: ""
    # Refuses a run or rerun that would read what this user may not. No user means a command.
    authorize: Callable[[User | None, Parameters], None] = lambda user, parameters: None
    # Refuses, from counts alone, a run on more data than it takes.
    check_size: Callable[[Project, Parameters], None] = lambda project, parameters: None
    # Keys of the result that quote a source, and so stay out of archives that withhold it.
    verbatim: Mapping[str, Source] = field(default_factory=dict)
    # Titles and URL names of pages of its own.
    links: tuple[tuple[str, str], ...] = ()

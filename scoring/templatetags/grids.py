"""A table's rows as HTML. A template takes ten times as long over their thousands of cells."""

from html import escape

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from projects.models import Project
from scoring.models import Analysis
from scoring.reports.grid import Grid, Shown

register = template.Library()


@register.simple_tag
def grid_rows(grid: Grid, project: Project, analysis: Analysis) -> SafeString:
    def cell(shown: Shown, row: int, column: int) -> str:
        text = escape(shown.text)
        if shown.clips:
            at = reverse(
                "analysis-cell", args=[project.slug, analysis.pk, grid.number, row, column]
            )
            text = f'<a href="{escape(at)}" title="{escape(shown.clips.title)}">{text}</a>'
        if shown.marks:
            text += f"<sup>{escape(shown.marks)}</sup>"
        text += "".join(f" <small>{escape(each)}</small>" for each in shown.small_print)
        if column == 1:
            return f'<th scope="row">{text}</th>'
        return f'<td class="number">{text}</td>' if shown.numeric else f"<td>{text}</td>"

    rows = (
        "".join(cell(shown, row, column) for column, shown in enumerate(cells, 1))
        for row, cells in enumerate(grid.rows, 1)
    )
    return mark_safe("\n".join(f"<tr>{row}</tr>" for row in rows))

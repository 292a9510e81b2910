"""The clips behind a count in a report's table."""

from django.http import Http404

from corpus.models import Clip
from corpus.names import name_key
from scoring.analyses.registry import KINDS
from scoring.documents import report_of
from scoring.models import Analysis
from scoring.reports.structure import Clips


def clips_behind(
    analysis: Analysis, table: int, row: int, column: int
) -> tuple[Clips, list[tuple[str, Clip | None]]]:
    """The cell, counting from 1, and each of its names with the clip that now has that name."""
    try:
        cell = report_of(analysis, lazily=True).tables()[table - 1].rows[row - 1][column - 1]
    except IndexError:
        raise Http404 from None
    if not isinstance(cell, Clips) or 0 in (table, row, column):
        raise Http404
    # The items of an uploaded table are not the project's clips, whatever they are called.
    names = cell.names if KINDS[analysis.kind].watches else []
    clips = analysis.project.clips.filter(key__in=map(name_key, names))
    by_key = {clip.key: clip for clip in clips.select_related("speaker", "recording")}
    return cell, [(name, by_key.get(name_key(name))) for name in cell.names]

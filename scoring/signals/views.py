from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from corpus.media.delivery import send_file
from corpus.models import Signal
from corpus.signals import library
from corpus.signals.channels import TITLES
from corpus.tables.downloads import table_download
from projects.access import member
from projects.models import Membership, Project, Role
from projects.pages import page_of
from scoring.signals import cache
from scoring.signals.channels import channels_of, listed_clips

BINARY = "application/octet-stream"


@member(Role.COORDINATOR)
def signals(request: HttpRequest, membership: Membership) -> HttpResponse:
    project, flagged = membership.project, "flagged" in request.GET
    if request.method == "POST":
        cache.start_measuring(project, membership.user)
        return redirect("signals", project.slug)
    page = page_of(request, listed_clips(project, flagged))
    states = channels_of(list(page))
    counts = dict(library.current_signals(project).values_list("channel").annotate(Count("pk")))
    context = {
        "page": page,
        "rows": [(clip, states[clip.pk]) for clip in page],
        "flagged": flagged,
        "counts": {title: counts.get(name, 0) for name, title in TITLES.items()},
        "recorded": list(counts),
        "unmeasured": cache.unmeasured(project).count(),
        "job": cache.latest_job(project),
    }
    return render(request, "scoring/signals/signals.html", context)


@member(Role.COORDINATOR)
def features(request: HttpRequest, membership: Membership, suffix: str) -> HttpResponseBase:
    return send_features(membership, suffix)


@member(Role.COORDINATOR)
def samples(request: HttpRequest, membership: Membership, signal_id: int) -> HttpResponseBase:
    return send_file(request, signal_in(membership.project, signal_id).file, BINARY)


@member(Role.COORDINATOR)
def table(request: HttpRequest, membership: Membership, signal_id: int) -> HttpResponseBase:
    return send_table(membership, signal_id)


@member(Role.ADMIN)
@require_POST
def use(request: HttpRequest, membership: Membership, signal_id: int) -> HttpResponse:
    signal = signal_in(membership.project, signal_id)
    library.use_version(signal, membership.user, request.POST.get("current") == "true")
    return redirect(signal.clip)


def signal_in(project: Project, signal_id: int) -> Signal:
    return get_object_or_404(Signal, clip__project=project, pk=signal_id)


def send_features(membership: Membership, suffix: str) -> HttpResponseBase:
    rows = cache.feature_rows(membership.project)
    return table_download(membership, "signal features", suffix, ["clip", *cache.NAMES], rows)


def send_table(membership: Membership, signal_id: int) -> HttpResponseBase:
    signal = signal_in(membership.project, signal_id)
    name = f"signal {signal.pk} {signal.channel}"
    return table_download(membership, name, "csv", *library.samples_table(signal))

"""Every page, API endpoint and command, on a project of the paper's size and on a huge one."""

import sys
from collections.abc import Iterator
from itertools import product

from benchmarks.harness import Figure
from benchmarks.pages.commands import score_every_clip, timed_commands, untimed_commands
from benchmarks.pages.errands import errand_seconds
from benchmarks.pages.filling import filled
from benchmarks.pages.visits import reading_visits, writing_visits
from benchmarks.pages.web import DOWNLOAD_SECONDS, Timing, serving
from jobs.waiting import wait_for
from projects.models import Project
from scoring.documents import document
from tests.parity import writing_methods

SMALL, LARGE = SIZES = 121, 100_000
PAGE_MS, MEMORY_MB = 200, 120


def figures() -> Iterator[Figure]:
    projects = {size: filled(size) for size in SIZES}
    commands = {}
    for size, (project, _) in projects.items():
        print(f"Timing the commands on {size:,} clips", file=sys.stderr)
        commands[size] = dict(timed_commands(project))
        score_every_clip(project)
        draw_charts(project)
    pages: dict[int, dict[str, Timing]] = {size: {} for size in SIZES}
    timed, failed, memory = set(), set(), []
    errands: dict[str, float] = {}
    with serving() as web:
        for writing, size in product((False, True), SIZES):
            print(f"{'Writing' if writing else 'Reading'} on {size:,} clips", file=sys.stderr)
            project, rules = projects[size]
            web.open(project)
            for route, own in (writing_visits if writing else reading_visits)(project, rules):
                found = web.timings(own)
                pages[size] |= found
                if size == LARGE:
                    (timed if found else failed).add(route)
                    errands |= {
                        name: errand_seconds(**timing.errand)
                        for name, timing in found.items()
                        if timing.errand and " api-" in name
                    }
            memory.append(web.peak)

    print(f"\nCommands, on {LARGE:,} clips and, in brackets, on {SMALL}")
    for name, (cost, _) in sorted(commands[LARGE].items(), key=lambda each: -each[1][0].wall):
        told = f"{name}: {cost.megabytes:.0f} MB [{commands[SMALL][name][0].wall:.1f} s]"
        yield Figure(told, cost.wall, "s")
        for size in SIZES:
            if problem := commands[size][name][1]:
                print(f"    on {size:,} clips: {problem}")
    problems = [problem for each in commands.values() for _, problem in each.values()]
    yield Figure("Commands that crash", sum(x.startswith("crashed") for x in problems), at_most=0)
    print(f"\nWhat requests leave to a worker, on {LARGE:,} clips")
    for name in sorted(errands, key=errands.__getitem__, reverse=True):
        yield Figure(name, errands[name], "s")
    yield from _page_figures(pages[SMALL], pages[LARGE])
    untimed = sorted([*untimed_commands(), *untimed_routes(timed, failed)])
    yield Figure(
        f"Routes and commands that were not timed {untimed or ''}", len(untimed), at_most=0
    )
    title = "Peak memory of the web process, after every page and download"
    yield Figure(title, memory[1], "MB", at_most=MEMORY_MB)
    yield Figure("  and after every write", memory[-1], "MB", at_most=MEMORY_MB)


def untimed_routes(timed: set[str], failed: set[str]) -> set[str]:
    """A page's form counts as timed if the page was drawn, as its endpoints do the same work."""

    def covered(name: str) -> bool:
        method, _, route = name.rpartition(" ")
        if method:
            return not route.startswith("api-") and route in timed
        return any(f"{each} {route}" in timed for each in writing_methods(route))

    return {name for name in failed if not covered(name)}


def draw_charts(project: Project) -> None:
    for analysis in project.analyses.brief():
        wait_for(document(analysis, "figures", stale=False).job)


def _page_figures(small: dict[str, Timing], large: dict[str, Timing]) -> Iterator[Figure]:
    """A download is timed to its first bytes. A streamed reply may ask again for each batch."""
    print(f"\nRoutes, on {LARGE:,} clips and, in brackets, on {SMALL}; q is queries")
    growing = []
    for name, timing in sorted(large.items(), key=lambda each: -each[1].seconds):
        # The small project's lists have no last page to ask for.
        before = small.get(name) or small.get(name.removesuffix(", last page"))
        told = f"{name}: {timing.queries} q"
        if before:
            told += f" [{before.seconds * 1000:.0f} ms, {before.queries} q]"
            growing += [name] * (timing.queries > before.queries and not timing.streamed)
        if timing.whole and timing.whole > PAGE_MS / 1000:
            cut = timing.whole > DOWNLOAD_SECONDS
            told += f", all in {f'over {DOWNLOAD_SECONDS}' if cut else f'{timing.whole:.1f}'} s"
        yield Figure(told, timing.seconds * 1000, "ms", at_most=PAGE_MS)
    failing = [name for each in (small, large) for name in each if not each[name].answered]
    slowest = max(small, key=lambda name: small[name].seconds)
    took = small[slowest].seconds * 1000
    yield Figure(f"Slowest on {SMALL} clips: {slowest}", took, "ms", at_most=PAGE_MS)
    yield Figure(f"Routes whose queries grow {growing or ''}", len(growing), at_most=0)
    yield Figure(f"Routes that fail {failing or ''}", len(failing), at_most=0)

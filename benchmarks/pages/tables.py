"""Files to import, with a row for each clip."""

from random import Random

from annotation.exchange.scheme_table import COLUMNS, scheme_rows
from annotation.mumin import MUMIN
from annotation.schemes import mumin_scheme
from corpus.exporting import clips_table
from corpus.tables.writing import csv_chunks
from projects.models import Project


def tables_for(project: Project) -> dict[str, bytes]:
    random, names = Random(0), list(project.clips.values_list("name", flat=True))
    scores = ([name, 0.7 * random.random() + 0.3 * ("lie" in name)] for name in names)
    judgments = ([n // 50, name, random.choice(["lie", "truth"])] for n, name in enumerate(names))
    codes = ([name, *(random.choice(each.levels) for each in MUMIN)] for name in names)
    tables = {
        "clips": clips_table(project),
        "outcomes": (["clip", "heart rate"], ([name, random.gauss(70, 9)] for name in names)),
        "signals": (["time", "temperature"], ([n / 4, random.gauss(33, 1)] for n in range(240))),
        "scores": (["clip", "score"], scores),
        "judgments": (["judge", "clip", "verdict"], judgments),
        "coded": (["clip", *(each.name for each in MUMIN)], codes),
        "scheme": ([*COLUMNS], scheme_rows(mumin_scheme(project))),
    }
    return {f"{name}.csv": b"".join(csv_chunks(*table)) for name, table in tables.items()}

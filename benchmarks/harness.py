"""What every benchmark shares: timing, and figures printed beside their targets."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from tests.serving import PROGRAM

# A process starts with its parent's peak memory, so a small one stands between.
METER = """
import json, resource, subprocess, sys, time
start, limit, printed = time.perf_counter(), float(sys.argv[1]), ""
try:
    done = subprocess.run(sys.argv[2:], capture_output=True, text=True, timeout=limit)
    printed, problem = done.stdout, done.returncode and (done.stderr.splitlines() or ["failed"])[-1]
    if done.returncode < 0 or "Traceback" in done.stderr:
        problem = f"crashed: {problem}"
except subprocess.TimeoutExpired:
    problem = f"stopped after {limit:g} s"
used = resource.getrusage(resource.RUSAGE_CHILDREN)
cost = time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1000
print(json.dumps([printed, problem or "", cost]))
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def missed(self) -> bool:
        too_high = self.at_most is not None and not self.value <= self.at_most
        return too_high or (self.at_least is not None and not self.value >= self.at_least)

    def __str__(self) -> str:
        bounds = (("at least", self.at_least), ("at most", self.at_most))
        target = ", ".join(f"{word} {bound:g}" for word, bound in bounds if bound is not None)
        verdict = f"{'MISS' if self.missed else 'ok':4} ({target})" if target else ""
        return f"{self.name:72} {self.value:10.4g} {self.unit:6} {verdict}".rstrip()


def estimated(
    name: str, estimate: dict[str, Any], at_least: float | None = None, at_most: float | None = None
) -> Figure:
    if estimate["value"] is None:
        return Figure(f"{name} (undefined)", float("nan"), at_least=at_least, at_most=at_most)
    if estimate["low"] is not None:
        name += f" [{estimate['low']:.2f}, {estimate['high']:.2f}]"
    return Figure(name, estimate["value"], at_least=at_least, at_most=at_most)


def timed[T](work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time of `work`."""
    return statistics.median(timed(work)[1] for _ in range(repeats))


def demeanor(*arguments: object) -> Any:
    """Run the real command with `--json` on the scratch site."""
    command = [*PROGRAM, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def attempted(*arguments: object, limit: float = 24 * 3600) -> tuple[str, str, Cost]:
    """What the real command printed, why it did not finish if so, and its cost. Needs Linux."""
    command = [sys.executable, "-c", METER, str(limit), *PROGRAM, *map(str, arguments)]
    printed, problem, cost = json.loads(subprocess.check_output(command))
    return printed, problem, Cost(*cost)


def metered(*arguments: object) -> tuple[Any, Cost]:
    """What `demeanor` returns, and what it cost."""
    printed, problem, cost = attempted(*arguments, "--json")
    assert not problem, problem
    return json.loads(printed), cost


def report(figures: Iterable[Figure]) -> bool:
    """Print each figure as it arrives, and say whether all met their targets."""
    met = True
    for figure in figures:
        print(figure, flush=True)
        met = met and not figure.missed
    return met

"""Participants without a browser, who send what the trial screen would."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db.models import Count, F
from django.urls import reverse

from projects.tokens import new_token
from studies.models import Participant, Trial
from studies.ratings import answered_trials


class Bot:
    """`post(path, data)` gives a response, and `wait(seconds)` lets time pass."""

    def __init__(self, post, wait=time.sleep, seed=0):
        self.post, self.wait, self.random = post, wait, random.Random(seed)
        self.token, self.state, self.said = None, None, {}

    def join(self, link, query=""):
        """Consent, and open the first trial if there is a place."""
        reply = self.post(reverse("api-join", args=[link]) + query, {"visitor": new_token()})
        if reply.status_code == 200:
            self.token = reply.json()["token"]
            self.send({})
        return reply

    def send(self, report):
        reply = self.post(reverse("api-judge", args=[self.token]), report)
        if reply.status_code == 200:
            self.state = reply.json()
        return reply

    @property
    def trial(self):
        return self.state["trials"][0]

    @property
    def record(self):
        return Participant.objects.with_status().get(token=self.token)

    def report(self, trial=None, **responses):
        trial = trial or self.trial
        for question in trial["questions"]:
            options = [value for value, _ in question["options"]] or [question["low"]]
            chosen = "Nothing" if question["kind"] == "text" else self.random.choice(options)
            responses.setdefault(question["key"], chosen)
        measures = {"response_ms": 900, "watched_ms": self.seconds(trial) * 1000}
        if "media" not in trial:
            del measures["watched_ms"]
        return {"trial": trial["token"], "responses": responses, "measures": measures}

    @staticmethod
    def seconds(trial):
        if "media" in trial:
            return trial["media"]["least_ms"] // 500 + 1
        return trial["wait_ms"] / 1000

    def answer(self, repeat=False, **responses):
        trial, report = self.trial, self.report(**responses)
        self.wait(self.seconds(trial))
        for _ in range(1 + repeat):
            reply = self.send(report)
            assert reply.status_code == 200, reply.content
        if trial["kind"] == "judgment":
            self.said[trial["token"]] = report["responses"].get("verdict")

    def finish(self, repeats=0.0):
        while self.state["trials"]:
            self.answer(repeat=self.random.random() < repeats)
        return self.state["end"]


def cell_counts(study):
    """How often each cell was dealt to the people who hold a slot."""
    trials = Trial.objects.filter(participant__study=study, participant__counted=True)
    return _counts(trials.filter(kind="judgment"))


def judged_counts(study):
    """How many verdicts of each cell the analyses get."""
    return _counts(answered_trials(study))


def _counts(trials):
    return [row["n"] for row in trials.values("clip", "condition").annotate(n=Count("pk"))]


def let_everyone_idle(study):
    study.participants.update(seen_at=F("seen_at") - timedelta(minutes=study.idle_minutes + 1))


def crowd(study, post):
    """Fill an open study in waves of simultaneous arrivals, and return every bot who got in.

    Each wave has more arrivals than places, and a quarter of those who get in drop out. One request
    in ten is sent twice, and a fifth of the dropouts come back to race their replacements.
    """
    bots, returning = [], []

    def live(bot):
        if bot.token is None and (status := bot.join(study.token).status_code) != 200:
            assert status == 409
        elif bot not in returning and next(drops_out):
            for _ in range(bot.random.randrange(bot.state["total"] + 1)):
                bot.answer()
        else:
            assert bot.finish(repeats=0.1)["code"] == study.completion_code

    done = study.participants.filter(counted=True, completed_at__isnull=False)
    while places := study.judges_needed - done.count():
        new = [Bot(post, seed=len(bots) + number) for number in range(places + places // 20)]
        drops_out = iter([number % 4 == 3 for number in range(len(new))])
        with ThreadPoolExecutor(len(new + returning)) as pool:
            list(pool.map(live, new + returning))
        admitted = [bot for bot in new if bot.token]
        assert admitted or returning, "a study with empty places turned everyone away"
        bots += admitted
        returning = [bot for bot in admitted if not bot.state["end"]][::5]
        let_everyone_idle(study)
    return bots

"""Judges and annotators who keep working through a fault, and remember what was acknowledged."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
from django.db import connection
from django.urls import reverse

from annotation.mumin import MUMIN
from annotation.rounds import create_round
from projects.accounts import create_api_token
from studies.building import create_study, launch
from studies.models import Trial
from tests.factories import make_clips, make_member
from tests.judging.bots import Bot
from tests.serving import until

JUDGES, ANNOTATORS, TRIALS = 8, 2, 6
TOO_EARLY, UNREACHABLE = 425, (502, 503)
PAUSE = 0.15


def launched(project, media, **settings):
    make_clips(project, 12, media=media)
    options = {"conditions": ["text", "audio"], "clips_per_judge": TRIALS, "allow_seeking": True}
    study = create_study(project, None, "Study", **options | settings)
    launch(study, None)
    return study


def stored_verdicts(study):
    answered = Trial.objects.filter(participant__study=study).exclude(verdict="")
    return {token.hex: verdict for token, verdict in answered.values_list("token", "verdict")}


class Traffic:
    """`turned_away` counts the requests that had to be sent again, by status (None: no reply)."""

    def __init__(self, stack, project):
        self.client, self.study = stack.client(), launched(project, stack.media)
        members = [make_member(project, "annotator") for _ in range(ANNOTATORS)]
        round_ = create_round(project, None, "Round", members)
        self.seats = {
            seat: create_api_token(seat.rater.member.user, "tests") for seat in round_.seats.all()
        }
        self.bots, self.codes_given, self.codings = [], {}, {}
        self.answers, self.saves, self.turned_away = 0, 0, Counter()
        self._leaving, self._abandoned = threading.Event(), threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(JUDGES + ANNOTATORS)
        self._people = [self._pool.submit(self._judge, number) for number in range(JUDGES)]
        self._people += [self._pool.submit(self._code, *each) for each in self._queues()]
        try:
            self.goes_on()
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, *error):
        self._stop()

    def goes_on(self):
        """Wait for more answers, codings and completion codes than can be on their way now."""
        goals = self.answers + 2 * JUDGES, self.saves + 2 * ANNOTATORS, len(self.codes_given) + 1
        self._until(
            lambda: all(
                map(
                    int.__ge__,
                    (self.answers, self.saves, len(self.codes_given)),
                    goals,
                    strict=True,
                )
            )
        )

    def is_turned_away(self, status):
        goal = self.turned_away[status] + JUDGES + ANNOTATORS
        self._until(lambda: self.turned_away[status] >= goal)

    def check_completion_codes(self):
        """Whoever has been shown the code has every answer stored."""
        given = dict(self.codes_given)
        done = self.study.participants.filter(completed_at__isnull=False, judged=TRIALS)
        assert set(given) <= set(done.values_list("token", flat=True))
        assert set(given.values()) == {self.study.completion_code}

    def check_everything_is_stored_once(self):
        self._leaving.set()
        self._until(lambda: all(person.done() for person in self._people))
        connection.close()  # a fault may have broken it
        self.check_completion_codes()
        said = {token: verdict for bot in self.bots for token, verdict in bot.said.items()}
        assert stored_verdicts(self.study) == said
        assert len(said) == TRIALS * len(self.bots)
        people = self.study.participants.values_list("token", "judged", "counted")
        assert sorted(people) == sorted((bot.token, TRIALS, True) for bot in self.bots)
        for seat in self.seats:
            seat.refresh_from_db()
            coded = seat.assignments.filter(state="done")
            versions = {
                each.token: [*each.earlier.order_by("pk").values_list("note", flat=True), each.note]
                for each in coded
            }
            assert versions == self.codings[seat]
            assert seat.finished == len(versions)

    def _until(self, condition):
        def met():
            for person in self._people:
                if person.done():
                    person.result()  # raises what made them give up
            return condition()

        until(met)

    def _stop(self):
        self._leaving.set()
        self._abandoned.set()
        self._pool.shutdown()
        self.client.close()

    def _send(self, method, path, **options):
        """Again and again, as the screens do. A 500 is a fault, even though they would retry it."""
        while not self._abandoned.is_set():
            try:
                reply = self.client.request(method, path, **options)
            except httpx.TransportError:
                self.turned_away[None] += 1
            else:
                if reply.status_code == 200:
                    return reply
                assert reply.status_code in (TOO_EARLY, *UNREACHABLE), (path, reply, reply.text)
                if reply.status_code != TOO_EARLY:
                    self.turned_away[reply.status_code] += 1
            time.sleep(PAUSE)
        raise AssertionError("the test is over")

    def _judge(self, number):
        def post(path, data):
            return self._send("POST", path, json=data)

        for seed in count(number, JUDGES):
            if self._leaving.is_set():
                return
            bot = Bot(post, wait=lambda seconds: time.sleep(PAUSE), seed=seed)
            self.bots.append(bot)
            bot.join(self.study.token)
            while bot.state["trials"]:
                if media := bot.trial.get("media"):
                    assert self._send("GET", media["address"]).content[4:8] == b"ftyp"
                bot.answer(repeat=bot.random.random() < 0.1)
                self.answers += 1
            self.codes_given[bot.token] = bot.state["end"]["code"]

    def _queues(self):
        for seat, key in self.seats.items():
            queue = reverse("api-queue", args=[seat.round.project.slug, seat.token])
            yield seat, key, queue, list(seat.assignments.values_list("token", flat=True))

    def _code(self, seat, key, queue, clips):
        """Round and round the clips, so later saves are corrections, each kept as a version."""
        versions = self.codings[seat] = {}
        codes = {category.name: category.levels[0] for category in MUMIN}
        for number in count(1):
            if self._leaving.wait(PAUSE):
                return
            clip, stamp = clips[number % len(clips)], f"tests:{number}"
            work = {
                "action": "submit",
                "stamp": stamp,
                "codes": codes,
                "note": stamp,
                "played": True,
            }
            headers = {"Authorization": f"Bearer {key}"}
            for _ in range(1 + (number % 5 == 0)):
                self._send("PUT", f"{queue}clips/{clip}/", json=work, headers=headers)
            versions.setdefault(clip, []).append(stamp)
            self.saves += 1

"""What can be measured on a recording. A new step is one entry in `STEPS`.

Functions are named by dotted path, so that only workers import their libraries.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

from django.conf import settings
from django.db.models import Q

from corpus.library import WITHOUT_A_PERSONS_TRANSCRIPT
from corpus.models import Rendition
from projects.extras import how_to_install
from projects.models import Project
from projects.refusal import Refusal


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    description: str
    version: int  # raise it when results change: older rows then count as not measured
    reads: Rendition
    measure: str  # (Task) -> Measured
    extra: str = ""  # the extra that it needs, and a module that shows it is installed
    module: str = ""
    clips: Q = field(default_factory=Q)  # those that it applies to, if they have the rendition
    settings: Callable[[Project], dict[str, Any]] = lambda project: {}
    stored: str = ""  # (Measurement) -> None, called in the transaction that stores one
    afterwards: str = ""  # a job, (Run) -> None, that follows each batch of measurements
    afterwards_title: str = ""
    links: str = ""  # a template, shown in the step's card on the Measurements page

    @property
    def obstacle(self) -> str:
        if not self.extra or find_spec(self.module):
            return ""
        return f"“{self.title}” needs the {self.extra} extra. {how_to_install(self.extra)}"


SPEECH = Step(
    name="speech",
    title="Transcription",
    description="A transcript with word timings for each clip that has none by a person. It is "
    "marked as machine-made until somebody corrects it.",
    version=1,
    reads=Rendition.AUDIO,
    measure="scoring.perception.speech.measure",
    extra="speech",
    module="faster_whisper",
    clips=WITHOUT_A_PERSONS_TRANSCRIPT,
    settings=lambda project: {"model": settings.SPEECH_MODEL, "language": project.language},
    stored="scoring.transcripts.machine.adopt",
    links="scoring/transcripts/speech_links.html",
)

VOICE = Step(
    name="voice",
    title="Voice",
    description="Pitch, loudness, pauses, speaking rate and the spectrum, as the feature set "
    "“voice”. It gives humans versus machine a classifier for audio.",
    version=1,
    reads=Rendition.AUDIO,
    measure="scoring.perception.voice.measure",
)

VISION = Step(
    name="vision",
    title="Face and hands",
    description="Tracks the speaker’s face, head, gaze and hands. The automatic coder turns the "
    "tracks into MUMIN codes, and classifiers get the feature set “landmarks”.",
    version=1,
    reads=Rendition.SILENT,
    measure="scoring.perception.vision.measuring.measure",
    extra="vision",
    module="ai_edge_litert",
    afterwards="scoring.tracking.coding.code_project",
    afterwards_title="Automatic coder",
    links="scoring/tracking/links.html",
)

STEPS = {step.name: step for step in [SPEECH, VOICE, VISION]}


def step_named(name: str) -> Step:
    if name not in STEPS:
        raise Refusal(f"“{name}” is not one of the steps: {', '.join(STEPS)}.")
    return STEPS[name]

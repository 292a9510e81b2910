"""When two things that people typed mean the same."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, count

MEDIA_SUFFIXES = frozenset(
    ".3gp .aac .aif .aiff .asf .avi .flac .flv .m2ts .m4a .m4v .mkv .mov .mp3 .mp4 .mpeg .mpg .mts "
    ".oga .ogg .ogv .opus .ts .wav .webm .wma .wmv".split()
)
TRUTH_WORDS = {
    "truthful": "truthful truth truths true honest".split(),
    "deceptive": "deceptive deception lie lies lying false dishonest".split(),
    "": ["", "unknown", "na", "n/a", "?", "-"],
}
SUMMARY_WORDS = frozenset("total totals sum mean average median sd".split())
_TRUTHS = {word: truth for truth, words in TRUTH_WORDS.items() for word in words}
_NARROW = {ord("！") + n: ord("!") + n for n in range(94)}  # from full-width forms


def name_key(name: str) -> str:
    """Ignores case, spacing, width, and how accents are composed, which differs on macOS."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", name).translate(_NARROW)
    return " ".join(name.casefold().split())


def column_key(name: str) -> str:
    """Also ignores what stands between words: "Clip name" is "clip_name".

    A number keeps its sign and its point, so that "Mood: -1" is not "Mood: 1".
    """
    return re.sub(r"[\s_]+|[.-](?!\d)|(?<!\d)\.|(?<=\w)-", "", name_key(name))


def natural_key(name: str) -> str:
    """Sorts "answer 2" before "Answer 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name_key(name))


def numbered(stem: str, separator: str = ".") -> Iterator[str]:
    """Names to try until one is free: "a", "a.2", "a.3" and so on."""
    return chain([stem], (f"{stem}{separator}{number}" for number in count(2)))


def clip_name(typed: str) -> str:
    """Tables often name a clip by its file, so "a.mp4" is the clip "a"."""
    stem, dot, suffix = typed.strip().rpartition(".")
    is_file = stem and dot + suffix.lower() in MEDIA_SUFFIXES | {".txt"}
    return stem.strip() if is_file else typed.strip()


def clip_key(typed: str) -> str:
    """The `Clip.key` of the clip that a cell or file name refers to."""
    return name_key(clip_name(typed))


def speaker_group(speaker: str | None, clip: str) -> str:
    """What a clip is resampled with: its speaker, by code, or only itself.

    Groups draw their random weights in the order of these names. An id in their place would
    give the same data other intervals in another project.
    """
    return f"speaker {name_key(speaker)}" if speaker else f"clip {clip}"


def parse_truth(typed: str) -> str | None:
    """ "truthful", "deceptive", "" for unknown, or None if the word is not understood.

    0 and 1 are not understood, because labs use them both ways round.
    """
    return _TRUTHS.get(name_key(typed))


def some_of(names: Sequence[str], most: int = 8) -> str:
    """For a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"{name:.200}" for name in names[:most]) + more

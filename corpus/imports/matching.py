"""Working out which tables, media and transcripts belong to which clip."""

import hashlib
from collections import defaultdict
from pathlib import Path, PurePosixPath

from corpus.imports.bundle import Bundle, Entry, Files, MediaFile
from corpus.imports.clips_table import ClipRow, clip_rows, open_clips_table
from corpus.imports.sources import stays_inside
from corpus.media.probing import probe
from corpus.names import MEDIA_SUFFIXES, clip_key, name_key, parse_truth, some_of
from corpus.tables.reading import TABLE_SUFFIXES, decode
from jobs.running import Progress
from projects import limits
from projects.refusal import Refusal
from projects.wording import counted

ABOUT_THE_DATA = ("readme", "license", "licence", "copying")


def match_files(files: Files, bundle: Bundle, progress: Progress) -> None:
    """Add to `bundle` whatever `files` say. A bad file becomes a problem, and the rest go on."""
    kinds: dict[str, Files] = defaultdict(dict)
    for name, path in files.items():
        kinds[_kind(name)][name] = path
    if skipped := list(kinds["other"]):
        bundle.notes.append(f"Skipped, as not media, transcript or table: {some_of(skipped)}.")
    finder, claims = _Finder(kinds["media"]), _Claims()
    for name, path in kinds["table"].items():
        _read_table(name, path, finder, claims, bundle)
    media = claims.by_clip
    for name in kinds["media"].keys() - claims.files:
        media[clip_key(_base(name))].append(name)
    transcripts = defaultdict(list)
    for name in kinds["transcript"]:
        key = clip_key(_base(name))
        transcripts[claims.clip_of_stem.get(key, key)].append(name)

    truths = _folder_truths([*kinds["media"], *kinds["transcript"]])
    work = [(key, names, _attach_media) for key, names in sorted(media.items())]
    work += [(key, names, _attach_transcript) for key, names in transcripts.items()]
    said: dict[str, set[str]] = defaultdict(set)
    for done, (key, names, attach) in enumerate(work):
        progress(done / len(work), f"Reading {names[0]}")
        try:
            if len(names) > 1:
                raise Refusal("These would be the same clip. Keep one, or rename them.")
            entry = bundle.entries.get(key) or Entry("")
            attach(entry, names[0], finder.paths.get(names[0]) or files[names[0]])
            entry.name = entry.name or bundle.entry(_base(names[0])).name
            bundle.entries[key] = entry
            if names[0] in truths:
                said[key].add(truths[names[0]])
        except (Refusal, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            bundle.problems.append(f"{' and '.join(sorted(names))}: {cause}")
    _apply_folder_truths(said, bundle)


def _base(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]


def _kind(name: str) -> str:
    path = PurePosixPath(name.lower())
    if path.suffix in MEDIA_SUFFIXES:
        return "media"
    if path.suffix in TABLE_SUFFIXES or path.name == "clips.txt":
        return "table"
    return "transcript" if path.suffix == ".txt" and path.stem not in ABOUT_THE_DATA else "other"


class _Claims:
    """The media that tables name in their `file` column."""

    def __init__(self) -> None:
        self.files: set[str] = set()
        self.by_clip: dict[str, list[str]] = defaultdict(list)
        self.clip_of_stem: dict[str, str] = {}


class _Finder:
    """Finds the file that a cell names: by the longest matching end of its path."""

    def __init__(self, media: Files) -> None:
        self.paths = dict(media)
        self._by_stem = defaultdict(list)
        for name in media:
            self._by_stem[clip_key(_base(name))].append(name)

    def find(self, typed: str, table: Path) -> list[str]:
        typed = typed.replace("\\", "/")
        wanted = name_key(typed).split("/")[::-1]

        def shared_ending(name: str) -> int:
            pairs = zip(name_key(name).split("/")[::-1], wanted, strict=False)
            return next((n for n, (a, b) in enumerate(pairs) if a != b), len(wanted))

        if candidates := self._by_stem.get(clip_key(_base(typed))):
            best = max(map(shared_ending, candidates))
            return [name for name in candidates if shared_ending(name) == best]
        # A table given alone may point at files beside it.
        if stays_inside(typed) and _kind(typed) == "media" and (table.parent / typed).is_file():
            self.paths[typed] = table.parent / typed
            return [typed]
        return []


def _read_table(name: str, path: Path, finder: _Finder, claims: _Claims, bundle: Bundle) -> None:
    try:
        table = open_clips_table(path, name)
        cells = table.column("file") if "file" in table.columns else []
        found = {cell: finder.find(cell, path) for cell in cells if cell}
        # Held back even if the table is refused, or they would come in under the wrong names.
        claims.files.update(file for files in found.values() for file in files)
        rows = clip_rows(table)
        for row in rows:
            if clash := _clash(bundle.entries.get(row.key), row):
                raise table.refusal(row.line, f"Another table gives this clip a different {clash}.")
    except Refusal as refusal:
        bundle.problems.append(f"{refusal} Nothing in this table was imported.")
        return
    for row in rows:
        if (entry := bundle.entries.setdefault(row.key, row.entry)) is not row.entry:
            _complete(entry, row.entry)
        if files := found.get(row.file):
            claims.by_clip[row.key] = files
            claims.clip_of_stem[clip_key(_base(files[0]))] = row.key
        elif row.file:
            bundle.problems.append(f"{name}, row {row.line}: {row.file} is not among the files.")
    for key in bundle.entries:
        claims.clip_of_stem.pop(key, None)  # a transcript named after a clip is that clip's


def _complete(entry: Entry, more: Entry) -> None:
    """With what another table says of the same clip."""
    for field in ("speaker", "truth", "topic", "transcript"):
        setattr(entry, field, getattr(entry, field) or getattr(more, field))
    if not entry.machine_made and more.machine_made is not None:
        entry.machine_made = more.machine_made
    entry.attributes |= more.attributes


def _clash(known: Entry | None, row: ClipRow) -> str | None:
    for field in ("speaker", "truth", "topic", "transcript") if known else ():
        old, new = getattr(known, field), getattr(row.entry, field)
        if old and new and name_key(old) != name_key(new):
            return field
    return None


def _attach_media(entry: Entry, name: str, path: Path) -> None:
    if path.stat().st_size > limits.MEDIA_BYTES:
        raise Refusal(f"The file is larger than {limits.MEDIA_BYTES // limits.GB} GB.")
    probe(path)
    with path.open("rb") as file:
        entry.media = MediaFile(_base(name), path, hashlib.file_digest(file, "sha256").hexdigest())


def _attach_transcript(entry: Entry, name: str, path: Path) -> None:
    if path.stat().st_size > limits.TRANSCRIPT_BYTES:
        raise Refusal(f"The transcript is larger than {limits.TRANSCRIPT_BYTES // limits.MB} MB.")
    text = decode(path.read_bytes(), "The file").strip()
    if not text:
        raise Refusal("The transcript is empty.")
    if entry.transcript and entry.transcript.split() != text.split():
        raise Refusal("The table has a different transcript for this clip, which was used instead.")
    entry.transcript = text


def _folder_truths(names: list[str]) -> dict[str, str]:
    """The truth that each file's nearest telling folder gives it.

    A folder called "lies" may just be the study's name, so it needs a counterpart to count.
    """
    folders = {}
    for name in names:
        nearest_first = map(name_key, name.split("/")[-2::-1])
        telling = (f for f in nearest_first if parse_truth(f) and f != "deception")
        if folder := next(telling, None):
            folders[name] = folder
    truths = {name: parse_truth(folder) or "" for name, folder in folders.items()}
    paired = len(set(truths.values())) == 2
    return {name: truth for name, truth in truths.items() if paired or folders[name] == truth}


def _apply_folder_truths(said: dict[str, set[str]], bundle: Bundle) -> None:
    taken = 0
    for key, truths in said.items():
        entry = bundle.entries[key]
        if len(truths | {entry.truth} - {""}) > 1:
            entry.truth = ""
            bundle.problems.append(
                f"{entry.name}: Its folders or table call it both truthful and deceptive, "
                "so no truth was imported for it."
            )
        elif truths and not entry.truth:
            (entry.truth,) = truths
            taken += 1
    if taken:
        bundle.notes.append(
            f"The truth of {counted(taken, 'clip')} comes from the names of folders."
        )

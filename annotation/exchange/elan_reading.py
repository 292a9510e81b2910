"""From ELAN files to codes, by a suggested mapping and whatever the user has changed in it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from annotation.categories import Kind, Span
from annotation.exchange import elan_mapping as mapping
from annotation.exchange.cells import CellReader, Names
from annotation.exchange.columns import UNCODABLE
from annotation.exchange.eaf import Document, Tier
from annotation.exchange.elan_mapping import FileChoice, TierChoice
from annotation.exchange.elan_writing import DATA_PROPERTY, FINAL, REMARKS
from annotation.exchange.incoming import Codings, Incoming, NamedCoding
from annotation.exchange.options import NEW_SCHEME, Options
from annotation.models import Scheme
from annotation.schemes import current_schemes, unsaved_scheme, unused_name
from corpus.names import name_key, some_of
from projects import limits
from projects.models import Project
from projects.refusal import Refusal
from projects.wording import counted


class ElanReader:
    """`described` shows the mapping even after `read` has refused it, so that it can be mended."""

    def __init__(
        self, project: Project, documents: Mapping[str, Document], options: Options
    ) -> None:
        self.project, self.documents, self.options = project, documents, options
        self.clips = set(project.clips.values_list("key", flat=True))
        self.files = mapping.file_choices(documents, self.clips)
        self.tiers = mapping.tier_choices(documents.values())
        self.scheme = self._existing_scheme()
        self.notes: list[str] = []
        self._chosen = {(x["category"], x["text"]): x["label"] for x in options.labels}
        self._strangers: Counter[tuple[str, str]] = Counter()  # texts that are no label
        self._watched: list[tuple[NamedCoding, str]] = []  # multiple choices with a tier
        self._widened = 0
        self._suggest()
        self._override()

    def described(self) -> dict[str, Any]:
        categories = self.scheme.categories if self.scheme else {}
        return {
            "categories": [{"name": x.name, "labels": x.levels} for x in categories.values()],
            "files": [asdict(f) | {"known": name_key(f.clip) in self.clips} for f in self.files],
            "tiers": [
                {
                    **{key: getattr(x, key) for key in ("tier", "annotator", "category", "rater")},
                    "annotations": x.texts.total(),
                    "texts": some_of([x.text_for(text) for text, _ in x.texts.most_common()], 4),
                }
                for x in self.tiers.values()
            ],
            "labels": [
                {"category": key[0], "text": key[1], "label": self._chosen.get(key, ""), "uses": n}
                for key, n in self._strangers.most_common(limits.CATEGORY_LABELS)
            ],
        }

    def read(self) -> Incoming:
        if not any(tier.category for tier in self.tiers.values()):
            raise Refusal("No tier is mapped to a category. Map one, or choose another scheme.")
        scheme = self.scheme or unsaved_scheme(
            self.project,
            unused_name(self.project, self.options.name),
            mapping.categories_for(self.tiers.values(), self.notes),
        )
        texts = [text for tier in self.tiers.values() if tier.whole_clip for text in tier.texts]
        names = Names((name, CellReader(each, texts)) for name, each in scheme.categories.items())
        codings, sources = Codings(), dict[tuple[int, str], str]()
        for file in (file for file in self.files if file.clip):
            for tier, choice, coding in self._mapped(file, codings):
                if not (reader := names.find(choice.category)):
                    raise Refusal(f"“{choice.category}” is not a category of {scheme}.")
                name = reader.category.name
                if (other := sources.setdefault((id(coding), name), file.file)) != file.file:
                    raise Refusal(
                        f"{other} and {file.file} both hold {name} for the clip {coding.clip} by "
                        "the same rater. Give each file its own clip or rater, or leave one out."
                    )
                try:
                    self._add(coding, tier, choice, reader, file)
                except Refusal as refusal:
                    raise Refusal(f"{file.file}, tier {tier.name}: {refusal}") from refusal
        if undecided := [key for key in self._strangers if self._chosen.get(key, "") == ""]:
            listed = some_of([f"“{text}” in {category}" for category, text in undecided])
            raise Refusal(
                f"These texts are not labels of {scheme}: {listed}. "
                "Give each a label or leave it out, or choose a new scheme."
            )
        # Were an empty tier no code at all, another rater's label would become final unopposed.
        for coding, name in self._watched:
            if not any(span["category"] == name for span in coding.spans):
                coding.codes.setdefault(name, [])
        kept = [each for each in codings.all() if each.codes or each.tiers or each.uncodable]
        if not kept:
            raise Refusal("The mapped files and tiers hold no codes.")
        timed = all(each.tiers or each.uncodable for each in kept)
        simulated = any(d.properties.get(DATA_PROPERTY) for d in self.documents.values())
        notes = [*self.notes[:20], *self._remarks(kept)]
        return Incoming(scheme, "elan", kept, notes, timed, simulated)

    def _existing_scheme(self) -> Scheme | None:
        if self.options.scheme == NEW_SCHEME:
            return None
        if chosen := self.options.chosen_scheme(self.project):
            return chosen
        tiers = self.tiers.values()
        fits = {x: mapping.fit(tiers, x.categories) for x in current_schemes(self.project)}
        best = max(fits, key=fits.__getitem__)
        return best if fits[best] else None

    def _suggest(self) -> None:
        tiers = list(self.tiers.values())
        if self.scheme:
            found = mapping.fitting_categories(tiers, self.scheme.categories)
            names = [category.name if category else "" for category in found]
        else:
            names = [tier.stem if mapping.can_be_a_category(tier) else "" for tier in tiers]
        for tier, name in zip(tiers, names, strict=True):
            tier.category = name

    def _override(self) -> None:
        files = {each.file: each for each in self.files}
        for sent in self.options.files:
            if not (file := files.get(sent["file"])):
                raise Refusal(f"There is no file “{sent['file']}” among {some_of(list(files))}.")
            file.clip, file.rater = sent.get("clip", file.clip), sent.get("rater", file.rater)
        for sent in self.options.tiers:
            named = [x for x in self.tiers.values() if x.tier == sent["tier"]]
            meant = [x for x in named if x.annotator == sent.get("annotator", x.annotator)]
            if not meant:
                known = some_of([tier.tier for tier in self.tiers.values()], 30)
                raise Refusal(f"There is no tier “{sent['tier']}”. The tiers are: {known}.")
            for tier in meant:
                tier.category = sent.get("category", tier.category)
                tier.rater = sent.get("rater", tier.rater)

    def _mapped(
        self, file: FileChoice, codings: Codings
    ) -> Iterator[tuple[Tier, TierChoice, NamedCoding]]:
        """The file's mapped tiers. Our own remarks go straight to the coding they are about."""
        fallback = file.rater or self.options.rater or self.options.name
        tiers = self.documents[file.file].tiers
        renamed = {}
        for tier in tiers:
            if (choice := self.tiers.get((tier.name, tier.annotator))) and tier.kind != REMARKS:
                renamed[tier.annotator] = choice.rater
                if choice.category:
                    yield tier, choice, codings.of(file.clip, choice.rater or fallback)
        for tier in tiers:
            if tier.kind == REMARKS and tier.annotator and tier.annotations:
                coding = codings.of(
                    file.clip, renamed.get(tier.annotator, tier.annotator) or fallback
                )
                text = tier.annotations[0][2]
                coding.uncodable = text.partition(":")[0] == UNCODABLE
                if tier.annotator != FINAL:
                    note = text.partition(":")[2].strip() if coding.uncodable else text
                    coding.note = note[: limits.NOTE_CHARACTERS]

    def _add(
        self,
        coding: NamedCoding,
        tier: Tier,
        choice: TierChoice,
        reader: CellReader,
        file: FileChoice,
    ) -> None:
        name = reader.category.name
        if choice.whole_clip:
            if len(tier.annotations) > 1:
                raise Refusal("a code of the whole clip takes just one annotation.")
            for _, _, text in tier.annotations:
                if (value := reader.value(text)) is not None:
                    coding.codes[name] = value
            return
        if reader.category.kind == Kind.NUMBER:
            raise Refusal(f"{name} is a number, so it cannot have time spans.")
        coding.tiers += (name,)
        if reader.category.kind == Kind.MULTIPLE and not choice.ours:
            self._watched.append((coding, name))
        origin = mapping.media_origin(self.documents[file.file], file.clip)
        for start, end, text in tier.annotations:
            if label := self._label(reader, choice.text_for(text)):
                self._widened += start == end
                start, end = origin + start, origin + end + (start == end)
                coding.spans.append(Span(category=name, label=label, start=start, end=end))

    def _label(self, reader: CellReader, text: str) -> str | None:
        if known := reader.known_label(text):
            return known
        key = (reader.category.name, text)
        self._strangers[key] += 1
        chosen = self._chosen.get(key)
        return reader.label(chosen) if chosen else None

    def _remarks(self, codings: list[NamedCoding]) -> Iterator[str]:
        if skipped := [tier for tier in self.tiers.values() if tier.texts and not tier.category]:
            total = counted(sum(tier.texts.total() for tier in skipped), "annotation")
            yield f"Tiers left out: {some_of([x.tier for x in skipped])} ({total})."
        if dropped := sum(n for key, n in self._strangers.items() if not self._chosen[key]):
            yield f"Annotations left out for their text: {dropped:,}."
        if self._widened:
            yield f"Annotations that have no length are given 1 ms: {self._widened:,}."
        for file in self.files:
            document = self.documents[file.file]
            if origin := file.clip and mapping.media_origin(document, file.clip):
                yield f"{file.file} starts {origin:,} ms into its media; its times are shifted."
            names = mapping.clip_candidates(file.file, document)
            if len(known := self.clips.intersection(map(name_key, names))) > 1:
                yield f"{file.file} fits the clips {some_of(sorted(known))}. Check which one it is."
        everywhere: dict[str, set[str]] = {}
        for coding in codings:
            everywhere.setdefault(coding.rater, set()).update(coding.tiers)
        if gaps := [c.clip for c in codings if c.tiers and set(c.tiers) != everywhere[c.rater]]:
            yield (
                f"For {some_of(gaps)}, a rater lacks a tier that they have for other clips. "
                "Agreement on spans reads that as nothing marked."
            )

"""Serialise: writes each entity of a partition in every profile, and validates all that it writes."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import islice

import orjson

from cerif_crosswalk.cerif.profile import Profile
from cerif_crosswalk.findings import Note
from cerif_crosswalk.steps.accepted import AcceptedWriter, read_accepted
from cerif_crosswalk.steps.entities import Merged, drop_links, merged_entities, without_links_to
from cerif_crosswalk.steps.listing import Listing
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import BlobFile, Series, blob_file, place_in, read_lines
from cerif_crosswalk.steps.tallies import Accepted, LinkTally, SerialiseOrder, SerialiseTally

# Enough that starting the validator costs little, and few enough to stay in the processor's cache.
_BATCH_ENTITIES = 100


def serialise(run: Run, task: int) -> SerialiseTally:
    order, links = run.read(SerialiseOrder, task), run.read(LinkTally)
    for key in order.spent:
        run.store.discard(key)
    _show_linked_records(run, links)
    with ExitStack() as files:

        def new_file(name: str) -> BlobFile:
            return files.enter_context(blob_file(run.store, run.keys.work("serialise", f"{name}-{task}")))

        output = _Output(run, task, [_Fragments(profile, new_file(profile.name)) for profile in run.profiles])
        records = read_accepted(run.store, order.accepted)
        if rewritten := AcceptedWriter(new_file("documents")) if links.gone else None:
            records = without_links_to(links.gone, records, rewritten, output.findings)
        entities = merged_entities(records, sorted(read_lines(run.store, order.copies)), links.gone, output.findings)
        while batch := list(islice(entities, _BATCH_ENTITIES)):
            output.write(batch)
            batch.clear()  # The next takes its memory, which is in the cache.
        return output.finish(new_file("serialised"), rewritten.finish() if rewritten else order.accepted)


def _show_linked_records(run: Run, links: LinkTally) -> None:
    shown = {record["id"]: record for section in run.store.get_blobs(links.shown) for record in orjson.loads(section)}
    for record in shown.values() if links.gone else ():
        list(drop_links(record, links.gone))
    for profile in run.profiles:
        profile.linked_records = shown


class _Fragments:
    def __init__(self, profile: Profile, file: BlobFile) -> None:
        self.profile = profile
        self.texts: list[str] = []
        self.valid = Series(file)

    def validate(self) -> None:
        if content := b"".join(map(str.encode, self.texts)):
            self.profile.validate(content)
            self.valid.add(content)
        self.texts.clear()


class _Output:
    def __init__(self, run: Run, task: int, fragments: list[_Fragments]) -> None:
        self._fragments = fragments
        self._kinds: Counter[str] = Counter()
        self._records = 0
        self._tracker = None
        if run.job.spec.keeps_history:
            from cerif_crosswalk.steps.tracking import Tracker

            self._tracker = Tracker(run, task)
        self.findings = Listing()

    def write(self, entities: list[Merged]) -> None:
        self._kinds.update([document["kind"] for document, _, _, _ in entities])
        writers = [(each.profile.write, each.texts, not each.profile.records_only) for each in self._fragments]
        notes: list[Note] = []
        for entity in entities:
            document, head, is_record, _ = entity
            self._records += is_record
            if self._tracker:
                self._add(self._tracker.track(entity, notes))
            else:
                for write, texts, takes_all in writers:
                    if is_record or takes_all:
                        texts.append(write(document, notes))
            if notes:
                self.findings.note(place_in(head), notes)
                notes.clear()
        self._validate()

    def finish(self, file: BlobFile, accepted: Accepted) -> SerialiseTally:
        if self._tracker:
            self._add(self._tracker.remaining())
        self._validate()
        return SerialiseTally(
            records=self._records,
            entities=self._kinds,
            fragments={each.profile.name: each.valid.blobs() for each in self._fragments},
            accepted=accepted.documents,
            adjustments={name: count for each in self._fragments for name, count in each.profile.tallies()},
            tracked=self._tracker.finish(file) if self._tracker else None,
            findings=file.add_sections(self.findings.sections()),
        )

    def _add(self, rows: Iterable[list[str]]) -> None:
        """An incremental job may keep any number of entities between two of this run's."""
        for texts in rows:
            for each, text in zip(self._fragments, texts, strict=True):
                each.texts.append(text)
            if len(self._fragments[0].texts) >= _BATCH_ENTITIES:
                self._validate()

    def _validate(self) -> None:
        for each in self._fragments:
            each.validate()

"""Serialise: writes each entity of a partition in every profile, and validates all that it writes."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import islice

import orjson

from cerif_crosswalk.cerif.profile import Profile
from cerif_crosswalk.findings import Note
from cerif_crosswalk.steps.accepted import AcceptedWriter, read_accepted
from cerif_crosswalk.steps.entities import drop_links, merged_entities, without_links_to
from cerif_crosswalk.steps.listing import Listing
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import BlobFile, Series, blob_file, place_in, read_lines
from cerif_crosswalk.steps.tallies import LinkTally, SerialiseOrder, SerialiseTally
from cerif_crosswalk.store.base import Blob

# Enough that starting the validator costs little, and few enough to stay in the processor's cache.
_BATCH_ENTITIES = 100


def serialise(run: Run, task: int) -> SerialiseTally:
    order, links = run.read(SerialiseOrder, task), run.read(LinkTally)
    for key in order.spent:
        run.store.discard(key)
    _show_linked_records(run, links)
    findings = Listing()
    tracker = None
    if run.job.spec.keeps_history:
        from cerif_crosswalk.steps.tracking import Tracker

        tracker = Tracker(run, task)
    kinds: Counter[str] = Counter()
    record_count = 0
    with ExitStack() as files:

        def new_file(name: str) -> BlobFile:
            return files.enter_context(blob_file(run.store, run.keys.work("serialise", f"{name}-{task}")))

        file = new_file("serialised")
        outputs = [_Fragments(profile, new_file(profile.name)) for profile in run.profiles]
        records, accepted = read_accepted(run.store, order.accepted), AcceptedWriter(file)
        if links.gone:
            records = without_links_to(links.gone, records, accepted, findings)
        entities = merged_entities(records, sorted(read_lines(run.store, order.copies)), links.gone, findings)
        notes: list[Note] = []

        def add(rows: Iterable[list[str]]) -> None:
            for texts in rows:
                for output, text in zip(outputs, texts, strict=True):
                    output.add(text)

        while batch := list(islice(entities, _BATCH_ENTITIES)):
            kinds.update([document["kind"] for document, _, _, _ in batch])
            for entity in batch:
                document, head, is_record, _ = entity
                record_count += is_record
                if tracker:
                    add(tracker.track(entity, notes))
                else:
                    for output in outputs:
                        if is_record or not output.profile.records_only:
                            output.add(output.profile.write(document, notes))
                if notes:
                    findings.note(place_in(head), notes)
                    notes.clear()
        if tracker:
            add(tracker.remaining())
        return SerialiseTally(
            records=record_count,
            entities=kinds,
            fragments={output.profile.name: output.finish() for output in outputs},
            accepted=(accepted.finish() if links.gone else order.accepted).documents,
            adjustments={name: count for profile in run.profiles for name, count in profile.tallies()},
            tracked=tracker.finish(file) if tracker else None,
            findings=file.add_sections(findings.sections()),
        )


def _show_linked_records(run: Run, links: LinkTally) -> None:
    shown = {record["id"]: record for section in run.store.get_blobs(links.shown) for record in orjson.loads(section)}
    for record in shown.values() if links.gone else ():
        list(drop_links(record, links.gone))
    for profile in run.profiles:
        profile.linked_records = shown


class _Fragments:
    def __init__(self, profile: Profile, file: BlobFile) -> None:
        self.profile = profile
        self._batch: list[str] = []
        self._valid = Series(file)

    def add(self, text: str) -> None:
        self._batch.append(text)
        if len(self._batch) >= _BATCH_ENTITIES:
            self._validate()

    def finish(self) -> list[Blob]:
        self._validate()
        return self._valid.blobs()

    def _validate(self) -> None:
        if content := b"".join(map(str.encode, self._batch)):
            self.profile.validate(content)
            self._valid.add(content)
        self._batch.clear()

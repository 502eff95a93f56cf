"""One contract, held by every store."""

import random

import pytest

from cerif_crosswalk.errors import CrosswalkError, IntegrityError
from cerif_crosswalk.runners.moto import rehearsal
from cerif_crosswalk.steps.inputs import find_files
from cerif_crosswalk.steps.shuffle import blob_file, id_range, partition_of
from cerif_crosswalk.store.aws import client
from cerif_crosswalk.store.base import Blob, MissingError
from cerif_crosswalk.store.directory import DirectoryStore
from cerif_crosswalk.store.memory import MemoryStore
from cerif_crosswalk.store.s3 import S3Store


@pytest.fixture(params=["directory", "memory", "s3"])
def store(request, tmp_path):
    if request.param == "s3":
        with rehearsal() as bucket:
            yield bucket
    else:
        yield DirectoryStore(tmp_path) if request.param == "directory" else MemoryStore()


def test_a_failed_write_leaves_nothing(store):
    def write_half():
        with store.writer("a/b") as file:
            file.write(b"half")
            raise RuntimeError

    with pytest.raises(RuntimeError):
        write_half()
    assert list(store.keys("a/")) == []
    with pytest.raises(MissingError):
        store.get("a/b")


@pytest.mark.parametrize("damaged", [b"one twx", b"one t", b"on"])
def test_a_damaged_blob_is_noticed(store, damaged):
    with blob_file(store, "a/b") as file:
        _, second = file.add(b"one "), file.add(b"two")
    assert store.get_blob(second) == b"two"
    store.put("a/b", damaged)
    with pytest.raises(IntegrityError):
        store.get_blob(second)


def test_a_conditional_write_loses_to_one_made_since(store):
    assert store.put_if("a/b", b"1", None)
    assert not store.put_if("a/b", b"2", None)
    _, tag = store.get_tagged("a/b")
    assert store.put_if("a/b", b"3", tag)
    assert not store.put_if("a/b", b"4", tag)
    assert store.get("a/b") == b"3"


def test_listing_and_deleting_stop_at_a_folders_edge(store):
    for key in ("a/b/1", "a/b/c/2", "a/bc/3"):
        store.put(key, b"x")
    assert list(store.folders("a/")) == ["b", "bc"]
    store.delete("a/b/")
    assert list(store.keys("a/")) == ["a/bc/3"]


def test_s3_joins_large_pieces_without_being_sent_them():
    pieces = [random.Random(size).randbytes(size * 2**20) for size in (11, 1, 10)]
    with rehearsal() as store:
        blobs = [store.put_blob(f"part/{number}", piece) for number, piece in enumerate(pieces)]
        copies = []
        client("s3").meta.events.register("before-call.s3.UploadPartCopy", lambda **_: copies.append(1))
        store.join("whole", [(b"<", None), *zip(pieces, blobs, strict=True), (b">", None)])
        assert store.get("whole") == b"".join([b"<", *pieces, b">"])
    assert len(copies) == 2


def test_a_copy_that_fails_fails_the_join_and_leaves_no_parts():
    piece = bytes(6 * 2**20)
    with rehearsal() as store:
        with pytest.raises(CrosswalkError, match="UploadPartCopy"):
            store.join("whole", [(piece, store.put_blob("part", piece)), (piece, Blob.of("absent", piece))])
        assert list(store.keys("")) == ["part"]
        assert "Uploads" not in client("s3").list_multipart_uploads(Bucket=store.bucket)


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("in/*.csv", ["B.CSV", "a.csv"]),
        ("in/", ["B.CSV", "a.csv", "deep/c.csv", "notes.txt"]),
        ("in/**/*.csv", ["B.CSV", "a.csv", "deep/c.csv"]),
        ("in/a.csv", ["a.csv"]),
    ],
)
def test_a_path_finds_the_same_files_on_disk_and_in_a_bucket(tmp_path, path, names):
    with rehearsal() as bucket:
        for store in (bucket, DirectoryStore(tmp_path)):
            for name in ("a.csv", "a.csv.bak/.x", "B.CSV", "~$a.csv", "notes.txt", "deep/c.csv"):
                store.put(f"in/{name}", b"x")
            base = f"s3://{store.bucket}/" if isinstance(store, S3Store) else str(tmp_path)
            assert [file.name for file in find_files(path, base)] == names


@pytest.mark.parametrize("partitions", [1, 3, 7, 800])
def test_a_partition_is_a_range_of_ids(partitions):
    for prefix in range(0, 2**16, 13):
        id_ = f"{prefix:04x}" + "f" * 28
        low, high = id_range(partition_of(id_, partitions), partitions)
        assert low <= id_ < high

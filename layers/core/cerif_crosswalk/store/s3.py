"""A store in an S3 bucket."""

import io
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from botocore.exceptions import BotoCoreError, ClientError

from cerif_crosswalk.errors import IntegrityError
from cerif_crosswalk.store.aws import aws_faults, client, error_code
from cerif_crosswalk.store.base import Blob, MissingError, Store
from cerif_crosswalk.store.directory import replacing
from cerif_crosswalk.store.s3_streams import ObjectReader, ObjectWriter


class S3Store(Store):
    read_ahead = 8

    def __init__(self, bucket: str) -> None:
        self.bucket = bucket

    def open(self, key: str, version: str | None = None, etag: str | None = None) -> IO[bytes]:
        with self._reading(key):
            return io.BufferedReader(ObjectReader(self.bucket, key, version, etag), 2**20)

    def get_range(self, key: str, start: int, size: int) -> bytes:
        with self._reading(key):
            reply = client("s3").get_object(Bucket=self.bucket, Key=key, Range=f"bytes={start}-{start + size - 1}")
            return cast(bytes, reply["Body"].read())

    def get_blobs(self, blobs: Sequence[Blob]) -> Iterator[bytes]:
        client("s3")  # Clients may be shared between threads, but not created in them.
        return super().get_blobs(blobs)

    def put(self, key: str, content: bytes) -> None:
        with aws_faults(f"write {self._url(key)}"):
            client("s3").put_object(Bucket=self.bucket, Key=key, Body=content)

    @contextmanager
    def writer(self, key: str) -> Iterator[IO[bytes]]:
        with self._upload(key) as upload:
            yield cast(IO[bytes], upload)

    def join(self, key: str, pieces: Iterable[tuple[bytes, Blob | None]]) -> None:
        with self._upload(key) as upload:
            for content, origin in pieces:
                if origin:
                    upload.copy(content, origin)
                else:
                    upload.write(content)

    def get_tagged(self, key: str) -> tuple[bytes, str] | None:
        with suppress(MissingError), self._reading(key):
            reply = client("s3").get_object(Bucket=self.bucket, Key=key)
            return reply["Body"].read(), reply["ETag"]
        return None

    def put_if(self, key: str, content: bytes, tag: str | None) -> bool:
        condition = {"IfMatch": tag} if tag else {"IfNoneMatch": "*"}
        with aws_faults(f"write {self._url(key)}"):
            try:
                client("s3").put_object(Bucket=self.bucket, Key=key, Body=content, **condition)
            except ClientError as error:
                if error_code(error) in ("PreconditionFailed", "NoSuchKey"):
                    return False
                raise
        return True

    def keys(self, prefix: str) -> Iterator[str]:
        return (key for key, _ in self.etags(prefix))

    def etags(self, prefix: str) -> Iterator[tuple[str, str]]:
        return ((item["Key"], item["ETag"]) for item in self._list("Contents", Prefix=prefix))

    def folders(self, prefix: str) -> Iterator[str]:
        return (item["Prefix"][len(prefix) : -1] for item in self._list("CommonPrefixes", Prefix=prefix, Delimiter="/"))

    def delete(self, prefix: str) -> None:
        keys = [{"Key": key} for key in self.keys(prefix)]
        with aws_faults(f"delete {self._url(prefix)}"):
            for start in range(0, len(keys), 1000):
                client("s3").delete_objects(Bucket=self.bucket, Delete={"Objects": keys[start : start + 1000]})

    def download(self, key: str, target: Path) -> None:
        with self.open(key) as source, replacing(target) as partial, partial.open("wb") as copy:
            shutil.copyfileobj(source, copy, 2**23)

    def _list(self, part: str, **query: str) -> Iterator[dict[str, Any]]:
        with aws_faults(f"list {self._url(query['Prefix'])}"):
            for page in client("s3").get_paginator("list_objects_v2").paginate(Bucket=self.bucket, **query):
                yield from page.get(part, ())

    @contextmanager
    def _upload(self, key: str) -> Iterator[ObjectWriter]:
        upload = ObjectWriter(self.bucket, key)
        try:
            with aws_faults(f"write {self._url(key)}"):
                yield upload
                upload.finish()
        finally:
            with suppress(BotoCoreError, ClientError):  # The bucket's expiry rule clears what this cannot.
                upload.abandon()

    @contextmanager
    def _reading(self, key: str) -> Iterator[None]:
        with aws_faults(f"read {self._url(key)}"):
            try:
                yield
            except ClientError as error:
                if error_code(error) in ("NoSuchKey", "NoSuchVersion"):
                    raise MissingError(f"The file {self._url(key)} is missing.") from None
                if error_code(error) == "InvalidRange":
                    raise IntegrityError(f"The file {self._url(key)} is shorter than it was written.") from None
                raise

    def _url(self, key: str) -> str:
        return f"s3://{self.bucket}/{key}"

"""S3 objects as files."""

import io
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from botocore.exceptions import ClientError

from cerif_crosswalk.errors import CrosswalkError
from cerif_crosswalk.store.aws import aws_faults, client, error_code
from cerif_crosswalk.store.base import Blob
from cerif_crosswalk.store.seekable import Seekable

MIN_PART = 5 * 2**20
_PART = 16 * 2**20
_COPIES_AT_ONCE = 8


class ObjectReader(Seekable):
    """One version of an object, seekable, which is read through one open request until it is sought in."""

    def __init__(self, bucket: str, key: str, version: str | None = None, etag: str | None = None) -> None:
        self._url = f"s3://{bucket}/{key}"
        request = {"Bucket": bucket, "Key": key, "VersionId": version, "IfMatch": etag}
        self._request = {name: value for name, value in request.items() if value}
        reply = self._get()
        self._request["IfMatch"] = reply["ETag"]
        super().__init__(reply["ContentLength"])
        self._body: Any = reply["Body"]
        self._body_position = 0

    def close(self) -> None:
        if hasattr(self, "_body"):
            self._body.close()
        super().close()

    def _get(self, **more: str) -> Any:
        try:
            return client("s3").get_object(**self._request, **more)
        except ClientError as error:
            if error_code(error) == "PreconditionFailed":
                raise CrosswalkError(f"{self._url} was replaced while the run read it. Run the job again.") from None
            raise

    def read_at(self, position: int, size: int) -> bytes:
        with aws_faults(f"read {self._url}"):
            if position != self._body_position:
                self._body.close()
                self._body = self._get(Range=f"bytes={position}-")["Body"]
            content: bytes = self._body.read(size)
        self._body_position = position + len(content)
        return content


class ObjectWriter(io.RawIOBase):
    """Becomes an object at `finish`: by one PUT if it is small, else by a multipart upload."""

    def __init__(self, bucket: str, key: str) -> None:
        self._target = {"Bucket": bucket, "Key": key}
        self._buffer = bytearray()
        self._upload_id: str | None = None
        self._parts: list[dict[str, Any] | Future[dict[str, Any]]] = []
        self._threads = ThreadPoolExecutor(_COPIES_AT_ONCE)

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        self._buffer += content
        if len(self._buffer) >= _PART:
            self._send_buffer()
        return len(content)

    def copy(self, content: bytes, origin: Blob) -> None:
        """Like `write`, for bytes that the bucket holds already: S3 copies as much of them as its part size allows."""
        top_up = max(0, MIN_PART - len(self._buffer)) if self._buffer else 0
        if len(content) - top_up < MIN_PART:
            self.write(content)
            return
        self._buffer += content[:top_up]
        self._send_buffer()
        copying = self._threads.submit(
            client("s3").upload_part_copy,
            **self._next_part(),
            CopySource={"Bucket": self._target["Bucket"], "Key": origin.key},
            CopySourceRange=f"bytes={origin.start + top_up}-{origin.start + origin.size - 1}",
        )
        self._parts.append(copying)

    def finish(self) -> None:
        if self._upload_id is None:
            client("s3").put_object(**self._target, Body=bytes(self._buffer))
            return
        self._send_buffer()
        replies = (part.result()["CopyPartResult"] if isinstance(part, Future) else part for part in self._parts)
        parts = [{"ETag": reply["ETag"], "PartNumber": number} for number, reply in enumerate(replies, 1)]
        client("s3").complete_multipart_upload(
            **self._target, UploadId=self._upload_id, MultipartUpload={"Parts": parts}
        )
        self._upload_id = None

    def abandon(self) -> None:
        self._threads.shutdown(cancel_futures=True)  # A part that landed after the abort would be kept.
        if self._upload_id is not None:
            client("s3").abort_multipart_upload(**self._target, UploadId=self._upload_id)

    def _send_buffer(self) -> None:
        if self._buffer:
            self._parts.append(client("s3").upload_part(**self._next_part(), Body=bytes(self._buffer)))
            self._buffer.clear()

    def _next_part(self) -> dict[str, Any]:
        self._upload_id = self._upload_id or client("s3").create_multipart_upload(**self._target)["UploadId"]
        return {**self._target, "UploadId": self._upload_id, "PartNumber": len(self._parts) + 1}

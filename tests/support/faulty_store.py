"""A store that lets a test act just before and just after each call."""

from contextlib import contextmanager

from cerif_crosswalk.store.base import Store


class Killed(BaseException):
    """The worker's process has ended. Nothing that it tries afterwards has any effect."""


class WatchedStore(Store):
    """Calls `watch(moment, operation, key, content)` round each call; the moment is "before" or "after"."""

    def __init__(self, inner, watch):
        self.inner = inner
        self.watch = watch
        self.dead = False

    @contextmanager
    def _watched(self, operation, key, content=b""):
        if self.dead:
            raise Killed
        try:
            self.watch("before", operation, key, content)
            yield
            self.watch("after", operation, key, content)
        except Killed:
            self.dead = True
            raise

    def _call(self, operation, key, *arguments):
        content = arguments[0] if arguments and isinstance(arguments[0], bytes) else b""
        with self._watched(operation, key, content):
            return getattr(self.inner, operation)(key, *arguments)

    def open(self, key):
        with self._watched("open", key):
            pass
        return self.inner.open(key)

    def get_range(self, key, start, size):
        return self._call("get_range", key, start, size)

    def put(self, key, content):
        return self._call("put", key, content)

    @contextmanager
    def writer(self, key):
        with self._watched("writer", key), self.inner.writer(key) as stream:
            yield stream

    def get_tagged(self, key):
        return self._call("get_tagged", key)

    def put_if(self, key, content, tag):
        return self._call("put_if", key, content, tag)

    def keys(self, prefix):
        return self._call("keys", prefix)

    def folders(self, prefix):
        return self._call("folders", prefix)

    def delete(self, prefix):
        return self._call("delete", prefix)

    def discard(self, key):
        if self.dead:
            raise Killed
        self.inner.discard(key)

    def download(self, key, target):
        return self._call("download", key, target)


def once(inner, moment, written, action):
    """The store, with `action()` done the first time that content holding these bytes is written."""
    pending = [action]

    def watch(now, _operation, _key, content):
        if pending and now == moment and written in content:
            pending.pop()()

    return WatchedStore(inner, watch)


def kill():
    raise Killed

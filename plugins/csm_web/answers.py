"""Work out answers away from the event loop, and keep them for as long as the index is unchanged."""

import asyncio
import datetime
import hashlib
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from cachetools import LRUCache
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from csm_search import CsmError, Index, InputError, to_json
from csm_web.parameters import Parameters
from csm_web.scope import FixedScope, narrowed

Endpoint = Callable[[Index, Parameters], object]

_CACHE_BYTES = 32 << 20
_ENTRY_BYTES = 500  # what Python adds to a query and its answer
_MOST_FILTERED = 100
_log = logging.getLogger("csm_web")


class Content(NamedTuple):
    body: bytes
    etag: str
    """From the body, so every worker gives the same one, and it outlasts a commit that changes nothing."""

    @classmethod
    def of(cls, body: bytes) -> "Content":
        return cls(body, f'"{hashlib.blake2b(body, digest_size=12).hexdigest()}"')

    def response(self, request: Request, media_type: str | None) -> Response:
        """A browser or proxy may keep it, but must ask each time whether it still holds."""
        headers = {"etag": self.etag, "cache-control": "no-cache"}
        if self.etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        return Response(self.body, headers=headers, media_type=media_type)


class Answers:
    """The cache is touched only on the event loop, so it needs no lock."""

    def __init__(self, scope: FixedScope) -> None:
        self._scope = scope
        # A second thread would only fight over the interpreter lock, which costs each answer a third more.
        self._thread = ThreadPoolExecutor(1, "csm_web")
        # A new filter makes a pass over its documents, so filtered requests queue apart from the rest.
        self._filter_thread = ThreadPoolExecutor(1, "csm_web_filter")
        self._filtered = asyncio.Semaphore(_MOST_FILTERED)
        self._cache: LRUCache[object, tuple[Content, int]] = LRUCache(_CACHE_BYTES, lambda kept: kept[1])

    async def respond(self, endpoint: Endpoint, request: Request) -> Response:
        try:
            content = await self._content(endpoint, request.scope["query_string"])
        except CsmError as error:
            # The library's messages name the index's folder, which is not a visitor's business.
            _log.error("%s", error)
            raise HTTPException(503, "the index cannot be read; the server's log says why") from None
        return content.response(request, "application/json")

    def _state(self) -> tuple[str, datetime.date]:
        """All that an answer depends on besides its request. The day decides what 90d means."""
        return self._scope.whole.version(), datetime.date.today()

    async def _content(self, endpoint: Endpoint, query: bytes) -> Content:
        state = self._state()
        if kept := self._cache.get(key := (state, endpoint, query)):
            return kept[0]
        content = await self._in_thread(endpoint, Parameters(query))
        size = len(query) + len(content.body) + _ENTRY_BYTES
        # An answer that a commit overtook belongs to neither state, and a restore can bring the old one back.
        if size <= _CACHE_BYTES and self._state() == state:
            self._cache[key] = content, size
        return content

    async def _in_thread(self, endpoint: Endpoint, given: Parameters) -> Content:
        run = asyncio.get_running_loop().run_in_executor
        if not given.has_filter():
            return await run(self._thread, self._work_out, endpoint, given)
        # Without a bound, a burst of new filters would keep the thread busy long after its sender had gone.
        if self._filtered.locked():
            raise HTTPException(429, "too many filtered requests are waiting", {"retry-after": "1"})
        async with self._filtered:
            return await run(self._filter_thread, self._work_out, endpoint, given)

    def _work_out(self, endpoint: Endpoint, given: Parameters) -> Content:
        index = self._scope.today()
        len(index)  # raises here, as a 503 and not a 400, if the fixed scope's field has left the index
        try:
            result = endpoint(narrowed(index, given.filter()) if given.has_filter() else index, given)
        except InputError as error:
            raise HTTPException(400, str(error)) from None
        return Content.of(bytes(JSONResponse(to_json(result)).body))

"""The JSON API: each endpoint is the library call of the same name."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from csm_search import CsmError, Index, to_json
from csm_web.parameters import Parameters

Answer = Callable[[Index, Parameters], object]

_LIMIT = 10
# Enough for quick queries to pass a slow one. More threads only fight over the interpreter lock.
_THREADS = 2
_log = logging.getLogger("csm_web")


def _related(index: Index, given: Parameters) -> object:
    return index.related(
        given.text("q"),
        given.number("limit", _LIMIT),
        language=given.choice("language", "en", "ja"),
        direction=given.choice("direction", "specific", "general"),
    )


def _search(index: Index, given: Parameters) -> object:
    return index.search(
        given.text("q"),
        given.number("limit", _LIMIT),
        expand=given.switch("expand", False),
        snippets=given.switch("snippets", True),
    )


def _expand(index: Index, given: Parameters) -> object:
    query, limit = given.text("q"), given.number("limit", -1)
    terms = index.expand(query)
    return terms if limit < 0 else terms[:limit]


def _broader(index: Index, given: Parameters) -> object:
    return index.broader(given.text("q"), given.number("limit", _LIMIT))


def _narrower(index: Index, given: Parameters) -> object:
    return index.narrower(given.text("q"), given.number("limit", _LIMIT))


def _why(index: Index, given: Parameters) -> object:
    return index.why(given.text("q"), given.text("other"), passages=given.number("limit", 3, most=10))


ENDPOINTS: Mapping[str, Answer] = {
    "related": _related,
    "search": _search,
    "expand": _expand,
    "broader": _broader,
    "narrower": _narrower,
    "why": _why,
}


def api_routes(index: Index, endpoints: Mapping[str, Answer]) -> list[Route]:
    """`GET /api/NAME` for each. Queries run in threads, so a slow one never stalls the host application."""
    threads = ThreadPoolExecutor(_THREADS, "csm_web")

    async def endpoint(answer: Answer, request: Request) -> JSONResponse:
        given = Parameters(request.scope["query_string"])
        try:
            result = await asyncio.get_running_loop().run_in_executor(threads, answer, index, given)
        except CsmError as error:
            # The library's messages name the index's folder, which is not a visitor's business.
            _log.error("%s", error)
            raise HTTPException(503, "the index cannot be read; the server's log says why") from None
        return JSONResponse(to_json(result))

    return [Route(f"/api/{name}", partial(endpoint, answer)) for name, answer in endpoints.items()]


async def refusal(_: Request, error: Exception) -> JSONResponse:
    """Every refusal is `{"error": reason}`."""
    assert isinstance(error, HTTPException)
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)

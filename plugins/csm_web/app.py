"""The ASGI application: the API, the element's script and the review page."""

import os
from collections.abc import Iterable
from functools import partial
from importlib.resources import files
from typing import Unpack

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from csm_search import Filter, Index, InputError
from csm_web import api, review
from csm_web.access import HostGuard, host_names, origins
from csm_web.answers import Answers, Content
from csm_web.editing import editing_routes
from csm_web.scope import FixedScope

_ASSETS = files("csm_web") / "assets"
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def create_app(
    index: Index | str | os.PathLike[str],
    *,
    allow_origins: Iterable[str] = (),
    allow_hosts: Iterable[str] = (),
    page: bool = True,
    edit_key: str = "",
    **scope: Unpack[Filter],
) -> Starlette:
    """An application over an index, to run alone or to mount at any path of another.

    `allow_origins` are the other sites whose pages may call it, and `allow_hosts` the names it is served
    under. Without `page`, it has only the API and the element's script. `where`, `since` and `until` fix
    the documents that it shows. It writes only for a page on this machine that has the `edit_key`.
    """
    if unknown := scope.keys() - Filter.__optional_keys__:  # a misspelt one would show everything
        raise InputError(f"create_app has no option {min(unknown)!r}")
    middleware = [Middleware(HostGuard, names=host_names(allow_hosts))]
    if allowed := origins(allow_origins):
        middleware.append(Middleware(CORSMiddleware, allow_origins=allowed))
    fixed = FixedScope(index if isinstance(index, Index) else Index(index), scope)
    len(fixed.today())  # refuses a misspelt field now, and not at each request
    answers = Answers(fixed)
    endpoints = {**api.endpoints(fixed.whole), **(review.endpoints(bool(edit_key)) if page else {})}
    routes = [Route(f"/api/{name}", partial(answers.respond, each)) for name, each in endpoints.items()]
    routes.append(_asset_route("/csm-related.js", "csm-related.js"))
    if page:
        routes.append(_asset_route("/", "page/index.html"))
        routes += [_asset_route(f"/page/{f.name}", f"page/{f.name}") for f in (_ASSETS / "page").iterdir()]
    if edit_key:
        routes += editing_routes(fixed.whole, edit_key)
    return Starlette(routes=routes, middleware=middleware, exception_handlers={HTTPException: _refusal})


def _asset_route(path: str, name: str) -> Route:
    content = Content.of((_ASSETS / name).read_bytes())

    async def endpoint(request: Request) -> Response:
        return content.response(request, _MEDIA_TYPES.get(name.rpartition(".")[2]))

    return Route(path, endpoint)


async def _refusal(_: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, HTTPException)
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)

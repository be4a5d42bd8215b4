"""The ASGI application: the API, the element's script and the review page."""

import os
import zlib
from collections.abc import Iterable
from importlib.resources import files

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from csm_search import Index
from csm_web import review
from csm_web.access import HostGuard, host_names, origins
from csm_web.api import ENDPOINTS, api_routes, refusal

_ASSETS = files("csm_web") / "assets"
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def create_app(
    index: Index | str | os.PathLike[str],
    *,
    allow_origins: Iterable[str] = (),
    allow_hosts: Iterable[str] = (),
    page: bool = True,
) -> Starlette:
    """A read-only application over an index, to run alone or to mount at any path of another.

    `allow_origins` are the other sites whose pages may call it, and `allow_hosts` the names it is served
    under. Without `page`, it has only the API and the element's script.
    """
    middleware = [Middleware(HostGuard, names=host_names(allow_hosts))]
    if allowed := origins(allow_origins):
        middleware.append(Middleware(CORSMiddleware, allow_origins=allowed))
    opened = index if isinstance(index, Index) else Index(index)
    endpoints = {**ENDPOINTS, **(review.ENDPOINTS if page else {})}
    routes = api_routes(opened, endpoints)
    routes.append(_asset_route("/csm-related.js", "csm-related.js"))
    if page:
        routes.append(_asset_route("/", "page/index.html"))
        routes += [_asset_route(f"/page/{f.name}", f"page/{f.name}") for f in (_ASSETS / "page").iterdir()]
    return Starlette(routes=routes, middleware=middleware, exception_handlers={HTTPException: refusal})


def _asset_route(path: str, name: str) -> Route:
    content = (_ASSETS / name).read_bytes()
    headers = {"etag": f'"{zlib.crc32(content):x}"', "cache-control": "no-cache"}

    async def endpoint(request: Request) -> Response:
        if headers["etag"] in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        return Response(content, headers=headers, media_type=_MEDIA_TYPES.get(name.rpartition(".")[2]))

    return Route(path, endpoint)

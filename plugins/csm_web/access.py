"""Who may read the server: host names, other origins, and the headers that keep browsers to both."""

import re
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from csm_search import InputError

_HOST = r"(?P<name>[a-z0-9_.-]+|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?"
_AUTHORITY = re.compile(_HOST)
_ORIGIN = re.compile(rf"(?P<scheme>https?)://{_HOST}/?")
_DEFAULT_PORTS = {"http": "80", "https": "443"}
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'self'"),
    (b"referrer-policy", b"same-origin"),
]


def origins(given: Iterable[str]) -> list[str]:
    """The origins as browsers spell them. Any other spelling would silently never match."""
    spelt = []
    for origin in _each(given):
        if origin == "*":
            spelt.append(origin)
        elif found := _ORIGIN.fullmatch(origin):
            scheme, name, port = found.group("scheme", "name", "port")
            spelt.append(
                f"{scheme}://{name}" + ("" if port in (None, _DEFAULT_PORTS[scheme]) else f":{port}")
            )
        else:
            raise InputError(f"{origin!r} is not an origin. Give scheme and host, as in https://example.org")
    return spelt


def host_names(given: Iterable[str]) -> frozenset[str]:
    """The names without their ports."""
    names = set()
    for host in _each(given):
        if not (name := host if host == "*" else _name_in(host)):
            raise InputError(f"{host!r} is not a host name. Give the name alone, as in example.org")
        names.add(name)
    return frozenset(names)


def _each(given: Iterable[str]) -> list[str]:
    return [entry.strip().lower() for entry in ([given] if isinstance(given, str) else given)]


def _name_in(authority: str) -> str:
    found = _AUTHORITY.fullmatch(authority)
    return found["name"].removesuffix(".") if found else ""


@lru_cache(maxsize=64)
def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(name.strip("[]"))
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(name: str) -> bool:
    address = _address(name)
    return name == "localhost" or (address is not None and address.is_loopback)


def is_direct(request: Request) -> bool:
    """Whether it comes from this machine, names no other site, and shows no sign of a proxy."""
    host = request.headers.get("host", "").lower()
    return (
        is_loopback(request.client.host if request.client else "")
        and is_loopback(_name_in(host))
        and request.headers.get("origin", f"http://{host}") == f"http://{host}"
        and not any(name.startswith(_PROXY_HEADERS) for name in request.headers)
    )


class HostGuard:
    """Refuse a rebound host name: another site's page can point its own name at 127.0.0.1.

    `localhost` and numeric addresses cannot be rebound. Any other name must be listed, if there is a list
    or the request arrived over loopback.
    """

    def __init__(self, app: ASGIApp, names: frozenset[str]) -> None:
        self._app, self._names = app, names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        app = self._app
        if scope["type"] == "http" and not self._allows(scope):
            reason = "this host name is not allowed; list it with --allow-host or allow_hosts"
            app = JSONResponse({"error": reason}, 400)
        await app(scope, receive, send_with_headers)

    def _allows(self, scope: Scope) -> bool:
        name = _name_in(Headers(scope=scope).get("host", "").lower())
        if name == "localhost" or _address(name) is not None or self._names & {name, "*"}:
            return True
        return not self._names and not (scope.get("server") and is_loopback(scope["server"][0]))

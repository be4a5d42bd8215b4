"""Run the application under uvicorn, in one process or several."""

import gc
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from uvicorn.supervisors import Multiprocess

from csm_search import Filter, InputError
from csm_web.access import is_loopback
from csm_web.app import create_app


@dataclass(frozen=True, slots=True)
class Site:
    """What to serve. Each worker process gets a pickled copy, and calls it for its own application."""

    index: Path
    allow_origins: tuple[str, ...]
    allow_hosts: tuple[str, ...]
    page: bool
    filter: Filter
    edit_key: str

    def __call__(self) -> Starlette:
        app = create_app(
            self.index,
            allow_origins=self.allow_origins,
            allow_hosts=self.allow_hosts,
            page=self.page,
            edit_key=self.edit_key,
            **self.filter,
        )
        gc.freeze()  # or now and then a request would wait for the collector to walk every module
        return app


def serve(site: Site, host: str, port: int, workers: int, listening: Callable[[str], None]) -> None:
    """Serve until interrupted. `listening` is given the address, which tells the port if that was 0."""
    if site.edit_key and not is_loopback(host):
        raise InputError(f"editing is for this machine alone, so it cannot listen on {host}")
    # A missing index or a wrong option is reported here once, not by each worker as it starts.
    site()
    ipv6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ipv6 else socket.AF_INET)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    config = uvicorn.Config(
        site, factory=True, workers=workers, log_level="warning", access_log=False, ws="none"
    )
    with listener, suppress(KeyboardInterrupt):
        name, port = listener.getsockname()[:2]
        listening(f"http://[{name}]:{port}/" if ipv6 else f"http://{name}:{port}/")
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            Multiprocess(config, sockets=[listener]).run()

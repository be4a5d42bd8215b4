"""The owner's rules, read and changed from the review page."""

import io
import secrets
from collections.abc import Callable
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from csm_search import CsmError, Index, InputError, to_json
from csm_web.access import is_direct
from csm_web.parameters import Parameters

# For each action, how to make its rule and how to withdraw it.
_CALLS: dict[str, tuple[Callable[..., object], Callable[..., object]]] = {
    "pin": (Index.pin, Index.unpin),
    "block": (Index.block, Index.unblock),
    "synonym": (Index.add_synonym, Index.remove_synonym),
    "alias": (Index.alias, lambda index, term, _: index.unalias(term)),
    "pattern": (Index.block_pattern, Index.unblock_pattern),
}


def editing_routes(index: Index, key: str) -> list[Route]:
    """Each request must carry the key, since a proxy need not give itself away.

    Another site's page neither knows the key, nor is let to send its header.
    """

    def guarded(endpoint: Callable[[Index, Request], Response], request: Request) -> Response:
        sent = request.headers.get("x-csm-key", "")
        if not (is_direct(request) and secrets.compare_digest(sent.encode(), key.encode())):
            raise HTTPException(403, "to edit, open the address that `serve --edit` printed, on its machine")
        try:
            response = endpoint(index, request)
        except CsmError as error:
            raise HTTPException(400 if isinstance(error, InputError) else 503, str(error)) from None
        response.headers["cache-control"] = "no-store"
        return response

    return [
        Route("/api/rules", partial(guarded, _rules), methods=["GET", "POST", "DELETE"]),
        Route("/api/rules.csv", partial(guarded, _rules_file)),
    ]


def _rules(index: Index, request: Request) -> Response:
    """POST makes a rule and DELETE withdraws one. The answer is every rule."""
    if request.method in ("POST", "DELETE"):
        given = Parameters(request.scope["query_string"])
        if not (action := given.choice("action", *_CALLS)):
            raise HTTPException(400, "action is missing")
        alone = action == "pattern" or (action == "block" and "other" not in given)
        terms = [given.text("term")] if alone else [given.text("term"), given.text("other")]
        make, withdraw = _CALLS[action]
        (make if request.method == "POST" else withdraw)(index, *terms)
    return JSONResponse(to_json(index.rules()))


def _rules_file(index: Index, _: Request) -> Response:
    index.export_rules(file := io.BytesIO())
    return Response(file.getvalue(), media_type="text/csv")

"""Checks a request's key and size before its body is read."""

import hmac

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from virgule.server.service import Settings

# Browsers cannot set a WebSocket's headers, and a key in the URL would end up in proxy logs.
KEY_SUBPROTOCOL = "key."


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._key, self._limit = app, settings.key, settings.max_bytes
        self._too_large = f"the request is over this server's limit of {self._limit} bytes"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or "/v1/" not in scope["path"]:
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if not self._has_key(headers, scope.get("subprotocols", [])):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            detail = "this server needs its API key, as `Authorization: Bearer KEY`"
            refusal = JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
            return await refusal(scope, receive, send)
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > self._limit:
            return await JSONResponse({"detail": self._too_large}, 413)(scope, receive, send)
        await self._app(scope, self._counting(receive), send)

    def _has_key(self, headers: Headers, subprotocols: list[str]) -> bool:
        if self._key is None:
            return True
        scheme, _, token = headers.get("authorization", "").partition(" ")
        offered = [
            token.strip() if scheme.lower() == "bearer" else "",
            headers.get("x-api-key", ""),
        ]
        offered += [name.removeprefix(KEY_SUBPROTOCOL) for name in subprotocols]
        wanted = self._key.encode(errors="surrogateescape")
        return any(hmac.compare_digest(key.encode("latin-1", "replace"), wanted) for key in offered)

    def _counting(self, receive: Receive) -> Receive:
        """For a body sent in chunks, whose length is not declared."""
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._limit:
                raise HTTPException(413, self._too_large)
            return message

        return receive_within_limit

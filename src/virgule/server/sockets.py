"""One live text over a WebSocket: each message gets one reply."""

import asyncio
import json
from contextlib import suppress
from functools import partial

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from virgule.errors import InputError, VirguleError
from virgule.server.guard import KEY_SUBPROTOCOL
from virgule.server.problems import describe
from virgule.server.schemas import StreamMessage, StreamOptions
from virgule.server.service import Service
from virgule.stream import Stream

_GOING_AWAY, _BAD_REQUEST, _SERVER_ERROR, _TRY_LATER = 1001, 1008, 1011, 1013
_IDLE_SECONDS = 300


async def converse(socket: WebSocket, service: Service) -> None:
    offered = socket.scope.get("subprotocols", [])
    await socket.accept(next((name for name in offered if name.startswith(KEY_SUBPROTOCOL)), None))
    service.streams += 1
    try:
        # A client may leave at any moment, even between a reply and the close.
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.close(await _serve(socket, service))
    finally:
        service.streams -= 1


async def _serve(socket: WebSocket, service: Service) -> int:
    """Returns the code to close with."""
    if service.streams > service.capacity:
        await _send(socket, error="the server has all the streams it can take: try again later")
        return _TRY_LATER
    try:
        options = StreamOptions.model_validate(dict(socket.query_params))
        stream = await service.run(partial(_open, service, options))
        await _answer_messages(socket, service, stream)
        await _send(socket, text=await service.run(stream.flush), final=True)
    except ValidationError as error:
        await _send(socket, error=describe(error.errors()))
        return _BAD_REQUEST
    except VirguleError as error:
        await _send(socket, error=str(error))
        return _BAD_REQUEST if isinstance(error, InputError) else _SERVER_ERROR
    return _GOING_AWAY


async def _answer_messages(socket: WebSocket, service: Service, stream: Stream) -> None:
    """Returns when the server stops, or the client has long been silent."""
    closing = asyncio.ensure_future(service.closing.wait())
    try:
        while not closing.done():
            receiving = asyncio.ensure_future(socket.receive())
            await asyncio.wait(
                (receiving, closing), timeout=_IDLE_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            if not receiving.done():
                receiving.cancel()
                return
            frame = receiving.result()
            if frame["type"] == "websocket.disconnect":
                raise WebSocketDisconnect
            try:
                message = StreamMessage.model_validate_json(
                    frame.get("text") or frame.get("bytes") or ""
                )
            except ValidationError as error:
                # The stream stays open, so that the words held back are not lost.
                await _send(socket, error=describe(error.errors()))
                continue
            text = await service.run(partial(_feed, stream, message))
            await _send(socket, text=text, final=message.flush)
    finally:
        closing.cancel()


def _open(service: Service, options: StreamOptions) -> Stream:
    return service.restorer(options.size, options.density).stream(
        options.lang,
        lookahead=options.lookahead,
        replace=options.replace,
        partial_words=options.partial_words,
    )


def _feed(stream: Stream, message: StreamMessage) -> str:
    return stream.feed(message.text) + (stream.flush() if message.flush else "")


async def _send(socket: WebSocket, **reply: str | bool) -> None:
    await socket.send_text(json.dumps(reply))

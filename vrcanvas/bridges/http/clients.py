"""The connections of one HTTP server, on an event loop, where a slow one holds up no other."""

import asyncio
import logging
import socket
from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Any

from aiohttp import web

from vrcanvas.bridges.http.exchange import Handler, Later, Request, Response, refusal
from vrcanvas.errors import UserError, reason

MOST_CLIENTS = 64  # macOS allows a process only 256 open files
MOST_BYTES = 4096  # of a request's body
PATIENCE = 10.0  # seconds for a request's head to arrive, and again for its body
ACCEPT_RETRY = 0.1  # seconds
HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Server": "vrcanvas",
}

# aiohttp logs the text of a malformed request, which may hold the page's token.
_SILENT = logging.getLogger(__name__)
_SILENT.disabled = True


class Clients:
    """`run` serves them on the calling thread. Any thread may call the other methods."""

    def __init__(self, handler: Handler, keep_alive: bool) -> None:
        self._handler, self._keep_alive = handler, keep_alive
        self._runner = asyncio.Runner()
        self._loop = self._runner.get_loop()
        self._stopping = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()  # the loop keeps only weak references
        # When each last made a request that was accepted, or 0. The oldest connection is first.
        self._served: dict[asyncio.Transport, float] = {}
        self._protocol = web.Server(
            self._respond,
            loop=self._loop,
            handler_cancellation=True,
            keepalive_timeout=PATIENCE,
            auto_decompress=False,
            access_log=None,
            logger=_SILENT,
        )

    def run(self) -> None:
        with self._runner:  # which cancels the tasks that are left
            self._runner.run(self._serve_until_stopped())

    async def _serve_until_stopped(self) -> None:
        await self._stopping.wait()
        for transport in self._served:
            transport.abort()

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)

    def listen(self, listener: socket.socket, allows: Callable[[str], bool]) -> None:
        self._loop.call_soon_threadsafe(self._spawn, self._accept(listener, allows))

    def adopt(self, link: socket.socket) -> None:
        self._loop.call_soon_threadsafe(self._spawn, self._connect(link))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _accept(self, listener: socket.socket, allows: Callable[[str], bool]) -> None:
        with listener:
            while True:
                try:
                    link, sender = await self._loop.sock_accept(listener)
                except OSError:  # the client has already left, or no more files can be opened
                    await asyncio.sleep(ACCEPT_RETRY)
                    continue
                if allows(sender[0]):
                    await self._connect(link)
                else:
                    link.close()
                    await asyncio.sleep(0)  # so that a stream of these starves no client

    async def _connect(self, link: socket.socket) -> None:
        self._make_room()
        try:
            transport, _ = await self._loop.connect_accepted_socket(self._protocol, link)
        except OSError:
            link.close()
        else:
            self._served.setdefault(transport, 0.0)

    def _make_room(self) -> None:
        """A newcomer is never turned away. The first to go have never made a good request."""
        self._served = {
            transport: time
            for transport, time in self._served.items()
            if not transport.is_closing()
        }
        while len(self._served) >= MOST_CLIENTS:
            idlest = min(self._served, key=self._served.__getitem__)
            del self._served[idlest]
            idlest.abort()

    async def _respond(self, request: web.BaseRequest) -> web.Response:
        try:
            answer = await self._answer(request)
        except UserError as error:
            answer = refusal(HTTPStatus.BAD_REQUEST, str(error))
        except Exception as error:  # a fault of ours, which the client is told of
            problem = f"vrcanvas failed ({type(error).__name__}: {reason(error)})"
            answer = refusal(HTTPStatus.INTERNAL_SERVER_ERROR, problem)
        headers = {**HEADERS, "Content-Type": answer.content_type, **answer.headers}
        response = web.Response(body=answer.body, status=answer.status, headers=headers)
        if answer.status >= HTTPStatus.BAD_REQUEST or not self._keep_alive:
            response.force_close()
        return response

    async def _answer(self, request: web.BaseRequest) -> Response:
        try:
            async with asyncio.timeout(PATIENCE):
                body = await request.clone(client_max_size=MOST_BYTES).read()
        except web.HTTPRequestEntityTooLarge:
            return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        except TimeoutError:
            return refusal(HTTPStatus.REQUEST_TIMEOUT)
        reply = self._handler(
            Request(request.method, request.path, dict(request.query), request.headers, body)
        )
        if request.transport and (
            isinstance(reply, Later) or reply.status < HTTPStatus.BAD_REQUEST
        ):
            self._served[request.transport] = self._loop.time()
        if isinstance(reply, Later):
            return reply.answer(await asyncio.wrap_future(reply.result))
        return reply

"""An HTTP server on a thread of its own, which loads its library only once it is needed."""

from __future__ import annotations

import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING

from vrcanvas.bridges.http.exchange import Handler

if TYPE_CHECKING:
    from vrcanvas.bridges.http.clients import Clients


class Server:
    """Serves the sockets that it is given, and closes them. Only `close` waits for anything."""

    def __init__(self, handler: Handler, keep_alive: bool) -> None:
        """Without `keep_alive`, each connection is closed after one answer."""
        self._handler, self._keep_alive = handler, keep_alive
        self._clients: Future[Clients] = Future()
        self._thread = threading.Thread(target=self._run, name="http", daemon=True)

    def start(self) -> None:
        """The first socket does this too."""
        if self._thread.ident is None:
            self._thread.start()

    def _run(self) -> None:
        from vrcanvas.bridges.http.clients import Clients  # aiohttp is slow to import

        clients = Clients(self._handler, self._keep_alive)
        self._clients.set_result(clients)
        clients.run()

    def _once_loaded(self, action: Callable[[Clients], None]) -> None:
        self.start()
        self._clients.add_done_callback(lambda loaded: action(loaded.result()))

    def listen(self, listener: socket.socket, allows: Callable[[str], bool]) -> None:
        """Serve whoever connects from a host that `allows` accepts."""
        listener.listen(socket.SOMAXCONN)
        self._once_loaded(lambda clients: clients.listen(listener, allows))

    def adopt(self, link: socket.socket) -> None:
        """Serve a connection that was accepted elsewhere, and from which nothing has been read."""
        self._once_loaded(lambda clients: clients.adopt(link))

    def close(self) -> None:
        if self._thread.is_alive():
            self._once_loaded(lambda clients: clients.stop())
            self._thread.join()

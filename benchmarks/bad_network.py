"""A relay on loopback that delays, reorders and loses datagrams, and passes TCP as it is."""

import asyncio
import contextlib
import random
import socket

HOME = "127.0.0.1"
LARGEST = 65535  # bytes in a datagram


async def _pass_on(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while data := await reader.read(LARGEST):
            writer.write(data)
            await writer.drain()


async def _relay(port: int, to: int, jitter: float, loss: float) -> None:
    loop, dice = asyncio.get_running_loop(), random.Random(0)
    front, behind = socket.socket(type=socket.SOCK_DGRAM), dict[object, socket.socket]()
    front.bind((HOME, port))

    def spoil(link: socket.socket, data: bytes, address: tuple[str, int]) -> None:
        if dice.random() >= loss:
            loop.call_later(dice.uniform(0, jitter), link.sendto, data, address)

    def from_a_peer() -> None:
        data, peer = front.recvfrom(LARGEST)
        if peer not in behind:
            back = behind[peer] = socket.socket(type=socket.SOCK_DGRAM)
            back.bind((HOME, 0))
            loop.add_reader(back, lambda: spoil(front, back.recv(LARGEST), peer))
        spoil(behind[peer], data, (HOME, to))

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(OSError), contextlib.closing(writer):
            answers, questions = await asyncio.open_connection(HOME, to)
            await asyncio.gather(_pass_on(reader, questions), _pass_on(answers, writer))

    loop.add_reader(front, from_a_peer)
    await (await asyncio.start_server(connect, HOME, port)).serve_forever()


def run(port: int, to: int, jitter: float, loss: float) -> None:
    """Until its process is ended. Each datagram is up to `jitter` seconds late, either way."""
    asyncio.run(_relay(port, to, jitter, loss))

"""Where the studio listens and sends. By default: on loopback, and nowhere."""

import functools
import ipaddress
import operator
import re
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from vrcanvas.bridges.link import codes
from vrcanvas.errors import UserError, reason
from vrcanvas.settings import PREFIX

QTM_PORT = 22225
IFACIALMOCAP_PORT = 49983
VOLUME_PORT = 7771
MULTIVOX_SIZE = (128, 128, 64)  # fixed in its receiver, which a voxel beyond this freezes
_DISPLAYS = {"osc": VOLUME_PORT, "multivox": 22104, "ddp": 4048}
NAMES = (
    "osc-port",
    "osc-more-ports",
    "vicon-port",
    "listen",
    "allow",
    "qtm",
    "vmc-to",
    "joints-to",
    "volume-to",
    "web",
    "face-port",
    "ifacialmocap",
)

Subnet = ipaddress.IPv4Network | ipaddress.IPv6Network
Address = tuple[str, int]
Item = TypeVar("Item")


class Display(NamedTuple):
    """A volumetric one."""

    kind: str
    to: Address
    size: tuple[int, int, int]
    order: str  # of an LED cube's wiring

    @property
    def name(self) -> str:
        return f"{self.kind}://{self.to[0]}:{self.to[1]}"


@dataclass(frozen=True)
class Network:
    """The settings for which ports the studio listens on and where it sends."""

    listen: str = "127.0.0.1"
    port: int | None = None
    insists: bool = False  # the port was asked for by a flag, so it is an error if it is busy
    more_ports: tuple[int, ...] = ()
    vicon_port: int | None = None
    allowed: tuple[Subnet, ...] = ()  # empty for everyone who can reach it
    qtm: Address | None = None
    vmc_to: tuple[tuple[Address, int], ...] = ()  # each with the number of its performer
    joints_to: tuple[Address, ...] = ()
    displays: tuple[Display, ...] = ()
    web_port: int | None = None
    face_ports: tuple[int, ...] = ()
    phones: tuple[Address, ...] = ()  # whose iFacialMocap is asked to send
    host: Address | None = None  # where players and screens may join
    code: str = field(default="", repr=False)  # that they must give

    @property
    def is_open(self) -> bool:
        return not ipaddress.ip_address(self.listen).is_loopback

    def allows(self, host: str) -> bool:
        return not self.allowed or _is_among(host, self.allowed)


@functools.lru_cache(maxsize=256)
def _is_among(host: str, subnets: tuple[Subnet, ...]) -> bool:
    address = ipaddress.ip_address(host)
    address = getattr(address, "ipv4_mapped", None) or address
    return any(address in subnet for subnet in subnets)


def family_of(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def _port(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text) or not 0 < int(text) < 65536:
        raise ValueError("a port is a number from 1 to 65535")
    return int(text)


def destination(text: str, usual_port: int | None = None) -> Address:
    match = re.fullmatch(r"(?:\[(.+)\]|([^:]+))(?::(.*))?", text)
    if not match or (match[3] is None and usual_port is None):
        raise ValueError("write it as HOST:PORT")
    host, port = (
        match[1] or match[2],
        usual_port if match[3] is None and usual_port else _port(match[3]),
    )
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError) as error:
        raise ValueError(f"that host was not found ({reason(error)}), so check its name") from None
    return str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0]), port


def _stream(text: str) -> tuple[Address, int]:
    place, slash, number = text.partition("/")
    if slash and not re.fullmatch(r"[1-9][0-9]{0,2}", number):
        raise ValueError("after the / comes a performer's number, from 1")
    return destination(place), int(number or 1)


def _everyones(text: str) -> Address:
    if "/" in text:
        raise ValueError("every performer's joints are sent, so leave the / out")
    return destination(text)


def _display(text: str) -> Display:
    match = re.fullmatch(r"(\w+)://([^/]+)(?:/([^/]*)(?:/([^/]*))?)?", text)
    if not match or (kind := match[1].lower()) not in _DISPLAYS:
        raise ValueError("write it as osc://HOST, multivox://HOST or ddp://HOST/16x16x16")
    sides = re.fullmatch(
        r"([0-9]{1,3})[xX×]([0-9]{1,3})[xX×]([0-9]{1,3})", match[3] or "128x128x64"
    )
    x, y, z = map(int, sides.groups()) if sides else (0, 0, 0)
    most = 64 if kind == "ddp" else 256
    if not 0 < min(x, y, z) <= max(x, y, z) <= most:
        raise ValueError(f"after the host comes its size, as /16x16x16, with sides up to {most}")
    if kind == "multivox" and any(map(operator.gt, (x, y, z), MULTIVOX_SIZE)):
        raise ValueError("Multivox shows 128x128x64 voxels and no more, so leave the size out")
    order = match[4] or "xyz"
    if not re.fullmatch(r"(?i)(-?[xyz]){3}", order) or len({*order.lower()} - {"-"}) < 3:
        raise ValueError("after the size comes its wiring: x, y and z once each, the fastest first")
    return Display(kind, destination(match[2], _DISPLAYS[kind]), (x, y, z), order)


def _own_address(text: str) -> str:
    try:
        return str(ipaddress.ip_address("127.0.0.1" if text.lower() == "localhost" else text))
    except ValueError:
        raise ValueError("give an IP address of this machine, or 0.0.0.0 for all of them") from None


def hosting_place(text: str) -> Address:
    """From a port, which is then on loopback; or from one of this machine's addresses and that."""
    address, _, port = text.strip().rpartition(":")
    return _own_address(address.strip("[]") or "localhost"), _port(port)


def _subnet(text: str) -> Subnet:
    try:
        return ipaddress.ip_network(
            "127.0.0.1" if text.lower() == "localhost" else text, strict=False
        )
    except ValueError:
        raise ValueError("give an IP address, or a subnet such as 192.168.1.0/24") from None


def _check_phones(network: Network) -> None:
    for port in network.face_ports:
        if port in (network.port, network.vicon_port, *network.more_ports):
            raise UserError(f"port {port} is for other gear; give {PREFIX}face-port one of its own")
    for host, _ in network.phones:
        if not network.face_ports:
            remedy = f"set {PREFIX}face-port to {IFACIALMOCAP_PORT}"
            raise UserError(f"iFacialMocap needs a port to answer to; {remedy}")
        if not (network.is_open or ipaddress.ip_address(host).is_loopback):
            raise UserError(f"iFacialMocap at {host} could not reach this machine; give --listen")


def parse(settings: Mapping[str, str], flags: Mapping[str, str]) -> Network:
    """`flags` are by the names in NAMES, and override the settings of those names."""

    def each(name: str, convert: Callable[[str], Item], single: bool = False) -> tuple[Item, ...]:
        text, given_as = (
            (flags[name], f"--{name}")
            if name in flags
            else (settings[PREFIX + name], PREFIX + name)
        )
        words = [word for word in re.split(r"[\s,;]+", text) if word]
        if [word.lower() for word in words] == [
            "anyone" if name == "allow" else "off"
        ] and name != "listen":
            return ()
        try:
            if not words or (single and len(words) > 1):
                raise ValueError("give one value" if single else "give a value")
            return tuple(map(convert, words))
        except ValueError as error:
            raise UserError(f"{given_as} cannot be '{text}'; {error}") from None

    network = Network(
        each("listen", _own_address, single=True)[0],
        next(iter(each("osc-port", _port, single=True)), None),
        "osc-port" in flags,
        each("osc-more-ports", _port),
        next(iter(each("vicon-port", _port, single=True)), None),
        each("allow", _subnet),
        next(iter(each("qtm", lambda text: destination(text, QTM_PORT), single=True)), None),
        each("vmc-to", _stream),
        each("joints-to", _everyones),
        each("volume-to", _display),
        next(iter(each("web", _port, single=True)), None),
        each("face-port", _port),
        each("ifacialmocap", lambda text: destination(text, IFACIALMOCAP_PORT)),
    )
    _check_phones(network)
    if network.qtm and not network.port:
        raise UserError("QTM needs a port to answer to; give --osc-port")
    if network.qtm and not (network.is_open or ipaddress.ip_address(network.qtm[0]).is_loopback):
        raise UserError(f"QTM at {network.qtm[0]} could not reach this machine; give --listen")
    for host, port in (*(to for to, _ in network.vmc_to), *network.joints_to):
        everywhere = ipaddress.ip_address(network.listen).is_unspecified
        here = host == network.listen or (everywhere and ipaddress.ip_address(host).is_loopback)
        if here and port in (network.port, *network.more_ports):
            raise UserError(
                f"{host}:{port} is where the studio itself listens; stream to another port"
            )
    return network


def is_our_name(host: str) -> bool:
    """A web page that has pointed its own name at this machine must not be answered."""
    name = re.sub(r":[0-9]+$", "", host).strip("[]").rstrip(".").lower()
    try:
        return bool(ipaddress.ip_address(name))
    except ValueError:
        return "." not in name or name.endswith(".local")


def of_flags(settings: Mapping[str, str], options: Mapping[str, list[str] | None]) -> Network:
    """From a command's options, each of which may have been repeated."""
    given = {name: options.get(name.replace("-", "_")) for name in NAMES}
    network = parse(settings, {name: " ".join(words) for name, words in given.items() if words})
    if not (words := options.get("host")):
        return network
    try:
        place = hosting_place(words[-1])
    except ValueError as error:
        raise UserError(f"--host cannot be '{words[-1]}'; {error}") from None
    return replace(network, host=place, code=codes.from_environment() or codes.new())

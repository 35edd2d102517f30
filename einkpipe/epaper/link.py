"""The host's end of the link: a session with the bridge, over a line that may misbehave.

Each transmission carries a ticket, which the board's answer repeats. The line keeps order, so
an answer proves that all earlier transmissions have left the board's input buffer, and its
sequence number tells whether one of them was lost.
"""

import logging
import re
import struct
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from einkpipe.epaper.firmware import wire
from einkpipe.epaper.line import Line
from einkpipe.epaper.program import Recorder
from einkpipe.errors import DeviceError

TRACE = logging.getLogger("einkpipe.trace")

HELLO_TIMEOUT = 7.0  # covers a reset on open, and the end of a dead host's session
PROMPT_AFTER = 1.5  # seconds without a HELLO before looking for a MicroPython prompt
RETRY_AFTER = 0.35  # several heartbeats
LOST_AFTER = 3.0
MAX_STALLS = 20  # times that one packet may be sent again
BAUD_SETTLE = 0.06
BAUD_TEST = bytes(range(4, 104))
MAX_RESENT_WHEN_FAST = 1 / 2  # beyond this share of the packets, a slower line is quicker
PACKET_OVERHEAD = 8

NAMES = {
    getattr(wire, name): name
    for name in ("HELLO", "DATA", "PING", "BAUD", "BYE", "ACK", "WORKING", "FAILED")
}
FAILURES = {
    wire.BUSY_STUCK: "The panel's BUSY line is stuck. Check the BUSY wire, the ribbon cable and "
    "the panel's power, and that the profile is this panel's. In the cold, raise "
    "panel.busy_timeout.",
    wire.NEVER_BUSY: "The panel did not start to refresh. Check that it is connected, that the "
    "wiring is what `einkpipe bridge install` was given, and that the profile is this panel's.",
}


class LinkLostError(DeviceError):
    """The session is over, but a new one may succeed."""


class Packet(NamedTuple):
    kind: int
    ticket: int
    sequence: int
    body: bytes


class Greeting(NamedTuple):
    window: int
    flags: int
    mark: bytes
    identity: bytes


class Transmission(NamedTuple):
    ticket: int
    number: int  # of the packet in its stream
    size: int


class Link:
    def __init__(self, line: Line, random: Random, work_timeout: float) -> None:
        """`work_timeout` is how many seconds the board may spend on steps without a pause."""
        self.line = line
        self.work_timeout = work_timeout
        self.session = random.randrange(1, 2**32)
        self.recorder = Recorder()
        self.baud = wire.BASE_BAUD
        self.bytes_sent = 0
        self._splitter = wire.Splitter()
        self._inbox: deque[Packet] = deque()
        self._recent = b""
        self._ticket = self._sequence = self._window = 0
        self._heard = self._advanced = self._seen_working = line.now()

    def hello(self, fast_rates: Sequence[int] = ()) -> Greeting:
        """`fast_rates` are those at which a host that died may have left the board."""
        self.line.set_baud(wire.BASE_BAUD)
        start, saw_prompt = self.line.now(), False
        give_up = start + self.work_timeout
        # A board that is still refreshing for an earlier session is worth waiting for.
        while (waited := self.line.now() - max(start, self._seen_working)) < HELLO_TIMEOUT:
            if self.line.now() > give_up:
                raise self._overdue()
            if not saw_prompt and (b">>> " in self._recent or b"\n... " in self._recent):
                # mpremote and Thonny leave a board at its prompt. A soft reset runs main.py.
                self._write(b"\x03\x02\x04")
                start, saw_prompt = self.line.now(), True
            else:
                self._transmit(wire.HELLO, struct.pack(wire.GREETING, wire.VERSION, self.session))
                if waited > PROMPT_AFTER and not saw_prompt:
                    self._write(b"\r")
            if greeting := self._await_greeting():
                return greeting
            if waited > HELLO_TIMEOUT - 1 and not saw_prompt:
                for rate in fast_rates:
                    self.line.set_baud(rate)
                    self._pause(RETRY_AFTER)
                self.line.set_baud(wire.BASE_BAUD)
        raise DeviceError(self._no_bridge(saw_prompt))

    def _await_greeting(self) -> Greeting | None:
        deadline = self.line.now() + RETRY_AFTER
        while packet := self._receive(deadline):
            if packet.kind != wire.HELLO or len(packet.body) < 5:
                continue
            version, session = struct.unpack_from(wire.GREETING, packet.body)
            if version != wire.VERSION:
                raise DeviceError(
                    f"The bridge on {self.line.name} speaks version {version}, and this einkpipe "
                    f"speaks {wire.VERSION}. Run `einkpipe bridge install` again."
                )
            about = packet.body[5:]
            size = struct.calcsize(wire.ABOUT)
            if session == self.session and len(about) > size:  # our own echo is shorter
                window, flags, mark = struct.unpack_from(wire.ABOUT, about)
                self._window = window
                return Greeting(window, flags, mark, about[size:])
        return None

    def _no_bridge(self, saw_prompt: bool) -> str:
        install = f"`einkpipe bridge install --port {self.line.name} --board BOARD`"
        if crash := re.search(rb'(?s)File "main.py".*?\n(\w+: [ -~]*)', self._recent):
            return (
                f"The board on {self.line.name} fails as it starts, with {crash[1].decode()}. "
                f"Check the pins, and run {install}."
            )
        if saw_prompt:
            return f"The board on {self.line.name} has MicroPython but no bridge. Run {install}."
        return (
            f"No bridge answers on {self.line.name}. Check the port with `einkpipe ports`. If it "
            f"is the right one, press the board's reset button, or run {install}."
        )

    def speed_up(self, rate: int) -> None:
        """Move both ends to a faster rate, if this end has it. Raises if the line then fails."""
        is_possible = self.line.set_baud(rate)
        self.line.set_baud(self.baud)
        if not is_possible:
            return
        self.baud = rate
        with suppress(LinkLostError):  # a lost answer leaves the board at the new rate too
            self._request(wire.BAUD, struct.pack("<I", rate), patience=RETRY_AFTER)
        self.line.set_baud(rate)
        self._pause(BAUD_SETTLE)
        self._request(wire.PING, BAUD_TEST[: self._window // 3], patience=3 * RETRY_AFTER)

    def deliver(self, stream: bytes, report: Callable[[int], None]) -> bytes:
        """Send records and wait until they have run. Returns what they last read from the panel.

        `report` gets the number of the stream's bytes that have arrived.
        """
        bodies = self._cut(stream)
        base, flying = self._sequence, deque[Transmission]()
        self._heard = self._advanced = self.line.now()
        arrived = following = arrived_bytes = stalls = resent = 0
        while arrived < len(bodies):
            while following < len(bodies) and len(flying) < 64:
                packet = self._encode(wire.DATA, bodies[following], base + following)
                if not flying:
                    packet = wire.END + packet  # ends whatever damage came before
                if sum(sent.size for sent in flying) + len(packet) > self._window:
                    break
                self._write(packet)
                flying.append(Transmission(self._ticket, following, len(packet)))
                following += 1
            answer = self._answer(LOST_AFTER)
            if answer is None:
                flying.clear()
            elif any(sent.ticket == answer.ticket for sent in flying):
                while flying.popleft().ticket != answer.ticket:
                    pass
            if answer and 0 < (gained := (answer.sequence - base - arrived) % 256) <= 64:
                arrived_bytes += sum(map(len, bodies[arrived : arrived + gained]))
                arrived, stalls = arrived + gained, 0
                self._advanced = self.line.now()
                report(arrived_bytes)
            if following > arrived and all(sent.number != arrived for sent in flying):
                stalls, resent = stalls + 1, resent + following - arrived
                following = arrived
            following = max(following, arrived)
            is_too_fast = self.baud > wire.BASE_BAUD and resent > 8 + arrived * MAX_RESENT_WHEN_FAST
            if stalls > MAX_STALLS or is_too_fast:
                raise LinkLostError(
                    f"Too many bytes are damaged on {self.line.name}. Try a shorter USB cable."
                )
        self._sequence = base + len(bodies)
        return self._request(wire.PING, patience=LOST_AFTER).body

    def close(self) -> None:
        """Have the panel powered down now. If this is lost, the board does it when it times out."""
        with suppress(DeviceError):
            for _ in range(2):
                ticket = self._transmit(wire.BYE)
                deadline = self.line.now() + RETRY_AFTER
                while packet := self._receive(deadline):
                    if packet.kind == wire.ACK and packet.ticket == ticket:
                        return

    def _cut(self, stream: bytes) -> list[bytes]:
        """Bodies of such a size that, once escaped, two packets fill the window."""
        room = min(self._window // 2, wire.MAX_PACKET) - PACKET_OVERHEAD - 2
        bodies, place = [], 0
        while place < len(stream):
            body = stream[place : place + room]
            escapes = len(body) - len(body.translate(None, wire.ESCAPED))
            bodies.append(body[: max(room - escapes, room // 2)])
            place += len(bodies[-1])
        return bodies

    def _request(self, kind: int, body: bytes = b"", *, patience: float) -> Packet:
        self._heard = self._advanced = self.line.now()
        for _ in range(MAX_STALLS):
            ticket = self._transmit(kind, body)
            while answer := self._answer(patience):
                if answer.ticket == ticket:
                    return answer
        raise self._silence()

    def _answer(self, patience: float) -> Packet | None:
        """The next acknowledgement; None when it is time to send again."""
        while packet := self._receive(self.line.now() + RETRY_AFTER):
            if self.line.now() - self._advanced > self.work_timeout:
                raise self._overdue()
            if packet.kind == wire.ACK:
                return packet
            if packet.kind == wire.FAILED:
                raise self._failure(packet.body)
        if self.line.now() - self._heard >= patience:
            raise self._silence()
        return None

    def _overdue(self) -> DeviceError:
        return DeviceError(f"The board on {self.line.name} never finishes. Press its reset button.")

    def _silence(self) -> DeviceError:
        return LinkLostError(
            f"The board on {self.line.name} stopped answering. If it restarts whenever the panel "
            "refreshes, give it a stronger supply or a better cable."
        )

    def _failure(self, body: bytes) -> DeviceError:
        reason = body[0] if body else wire.CRASHED
        if reason == wire.BAD_RECORD:
            return LinkLostError(f"The frame reached {self.line.name} damaged, and was not shown.")
        crash = f"The bridge on {self.line.name} failed: {body[1:].decode('ascii', 'replace')}"
        return DeviceError(FAILURES.get(reason, crash))

    def _pause(self, seconds: float) -> None:
        deadline = self.line.now() + seconds
        while self._receive(deadline):
            pass

    def _receive(self, deadline: float) -> Packet | None:
        while not self._inbox and (left := deadline - self.line.now()) > 0:
            data = self.line.read(left)
            self._recent = self._recent[-4096:] + data
            for piece in self._splitter.feed(data):
                if fields := wire.decode(piece, self.session):
                    self._inbox.append(Packet(*fields))
                    self._heard = self.line.now()
                elif piece.startswith(bytes([wire.WORKING, 0])):
                    self._seen_working = self.line.now()
                self._trace("<", piece)
        return self._inbox.popleft() if self._inbox else None

    def _encode(self, kind: int, body: bytes, sequence: int = 0) -> bytes:
        return wire.encode(kind, (self._ticket + 1) % 256, sequence % 256, body, self.session)

    def _transmit(self, kind: int, body: bytes = b"") -> int:
        self._write(wire.END + self._encode(kind, body))
        return self._ticket

    def _write(self, data: bytes) -> None:
        """Each write uses up the ticket that `_encode` put in it."""
        self._ticket = (self._ticket + 1) % 256
        self.bytes_sent += len(data)
        self._trace(">", data.strip(wire.END))
        self.line.write(data)

    def _trace(self, direction: str, piece: bytes) -> None:
        if TRACE.isEnabledFor(logging.DEBUG):
            text = f"noise {piece!r}"
            if fields := wire.decode(piece, self.session):
                kind, ticket, sequence, body = fields
                text = f"{NAMES.get(kind, kind)} ticket {ticket} seq {sequence} {body.hex()}"
            TRACE.debug("%s %.3f %s %s", self.line.name, self.line.now(), direction, text)

"""The board's end of the link: packets in, checked records out to the step runner."""

import io
import struct
from binascii import crc32

from . import wire
from .steps import Runner, StepError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .steps import Hardware

DRAIN_MS = 20  # lets a reply leave before the baud rate changes


class Bridge:
    def __init__(self, board: "Hardware") -> None:
        self.board = board
        self.runner = Runner(board, self.heartbeat)
        self.splitter = wire.Splitter()
        # Claimed once: a small heap soon has no gaps of this size left.
        self.stored = io.BytesIO(bytearray(wire.MAX_RECORD))
        self.steps = memoryview(bytearray(wire.MAX_RECORD))
        self.baud = wire.BASE_BAUD
        self.heard = self.spoke = board.ticks()
        self.start(0)

    def start(self, session: int) -> None:
        self.session = session  # 0 is none
        self.expected = self.crc = 0
        self.head = self.failure = b""

    def feed(self, data: bytes) -> None:
        for piece in self.splitter.feed(data):
            packet = wire.decode(piece, self.session)
            if packet and packet[0] == wire.HELLO:
                self.greet(packet[3])
            elif packet and self.session:
                self.answer(*packet)
            else:
                continue
            self.heard = self.board.ticks()

    def watch(self) -> None:
        """Call this often, with or without input: it notices that the host has gone."""
        if self.session and self.board.since(self.heard) > wire.QUIET_MS:
            self.close()

    def wants_repl(self) -> bool:
        """Two Ctrl-Cs, or Enter and Ctrl-C as mpremote sends. In a session they are noise."""
        return not self.session and self.splitter.pending[-2:] in (b"\x03\x03", b"\r\x03")

    def greet(self, body: bytes) -> None:
        if len(body) < 5:
            return
        version, session = struct.unpack_from(wire.GREETING, body)
        if session != self.session:
            self.close()
            self.start(session if version == wire.VERSION else 0)
        flags = self.board.flags | (wire.WARM if self.runner.warm else 0)
        about = struct.pack(wire.ABOUT, self.board.window, flags, self.runner.mark)
        greeting = struct.pack(wire.GREETING, wire.VERSION, session)
        self.reply(wire.HELLO, 0, greeting + about + self.board.identity)

    def answer(self, kind: int, ticket: int, sequence: int, body: bytes) -> None:
        if kind == wire.BYE:
            self.make_safe()
            self.reply(wire.ACK, ticket)
            self.close()
        elif self.failure:
            self.reply(wire.FAILED, ticket, self.failure)
        elif kind == wire.DATA and sequence == self.expected:
            self.expected = (sequence + 1) & 255
            self.reply(wire.ACK, ticket)  # first, so that the line stays full while steps run
            self.take(body)
        elif kind == wire.BAUD and len(body) == 4:
            self.reply(wire.ACK, ticket)
            self.set_baud(struct.unpack("<I", body)[0])
        else:
            self.reply(wire.ACK, ticket, self.runner.last_read if kind == wire.PING else b"")

    def take(self, body: bytes) -> None:
        try:
            while body:
                body = body[self.gather(body) :]
        except StepError as error:
            self.failure = bytes(error.args)
            if error.args[0] == wire.BUSY_STUCK:
                self.runner.hold_in_reset()
        except Exception as error:
            self.failure = bytes((wire.CRASHED,)) + repr(error).encode()[:100]
        if self.failure:
            self.make_safe()

    def gather(self, body: bytes) -> int:
        """Add to the record on its way, and run it once it is whole. Returns the bytes used."""
        if len(self.head) < wire.RECORD_HEAD:
            used = wire.RECORD_HEAD - len(self.head)
            self.head += body[:used]
            self.stored.seek(0)
            return used
        size, crc = struct.unpack(wire.RECORD, self.head)
        length = size & ~wire.DEFLATED
        if length > wire.MAX_RECORD:
            raise StepError(wire.BAD_RECORD)
        used = min(len(body), length - self.stored.tell())
        self.stored.write(body[:used])
        if self.stored.tell() == length:
            self.head = b""
            self.stored.seek(0)
            if size & wire.DEFLATED:
                length = self.board.inflate(self.stored, self.steps)
            else:
                self.stored.readinto(self.steps[:length])
            # The CRC covers all records so far, so a refresh runs only after a perfect frame.
            self.crc = crc32(self.steps[:length], self.crc)
            if self.crc != crc:
                raise StepError(wire.BAD_RECORD)
            self.runner.run(self.steps[:length])
        return used

    def make_safe(self) -> None:
        try:
            self.runner.power_down()
        except Exception:
            pass  # the runner has put the controller in reset instead

    def close(self) -> None:
        self.session = 0
        self.make_safe()
        self.set_baud(wire.BASE_BAUD)

    def set_baud(self, rate: int) -> None:
        if rate != self.baud:
            self.board.sleep(DRAIN_MS)
            self.board.set_baud(rate)
            self.baud = rate

    def heartbeat(self) -> None:
        if self.session and self.board.since(self.spoke) >= wire.HEARTBEAT_MS:
            self.reply(wire.WORKING, 0)

    def reply(self, kind: int, ticket: int, body: bytes = b"") -> None:
        self.board.send(wire.END + wire.encode(kind, ticket, self.expected, body, self.session))
        self.spoke = self.board.ticks()

"""The wire format, for both ends."""

import struct
from binascii import crc32

VERSION = 1
BASE_BAUD = 115200
QUIET_MS = 3000  # the board ends a session after this long without a sound packet
HEARTBEAT_MS = 100
MAX_PACKET = 256  # on the wire
MAX_RECORD = 8192  # inflated
WINDOW_BITS = 12

# Packets from the host.
HELLO = 0x48
DATA = 0x44
PING = 0x50
BAUD = 0x53
BYE = 0x42
# Packets from the board, besides HELLO.
ACK = 0x41
WORKING = 0x57
FAILED = 0x46

GREETING = "<BI"  # version, session: the start of either HELLO, in every version
ABOUT = "<HB8s"  # window, flags, mark; the board's identity follows
NO_MARK = bytes(8)

# Flags.
HAS_DC = 1
HAS_MISO = 2
HAS_CS2 = 4
SETS_BAUD = 8
WARM = 16  # the controller's memory still holds the marked frame
EMULATED = 32

RECORD = "<HI"  # length, and the CRC of all the session's steps up to this record's end
RECORD_HEAD = 6
DEFLATED = 0x8000

# Steps: a code, a 16-bit length and that many bytes.
STEP = "<BH"
STEP_HEAD = 3
ARM = 1
RESET = 2
DELAY = 3
WAIT = 4
EXPECT_BUSY = 5
SELECT = 6
COMMAND = 7
WRITE = 8
AGAIN = 9
WORDS = 10
READ = 11
UNTIL_ZERO = 12
MARK = 13
OFF = 14

# Why a session failed.
BUSY_STUCK = 1
NEVER_BUSY = 2
BAD_RECORD = 3
CRASHED = 4

END = b"\xc0"
ESCAPED = b"\xc0\xdb\x03"


def encode(kind: int, ticket: int, sequence: int, body: bytes, session: int) -> bytes:
    """SLIP, with Ctrl-C escaped too, so that no packet can stop a board that is starting."""
    packet = bytes((kind, ticket, sequence)) + body
    packet += struct.pack("<I", crc32(packet, 0 if kind == HELLO else session))
    packet = packet.replace(b"\xdb", b"\xdb\xdd").replace(END, b"\xdb\xdc")
    return packet.replace(b"\x03", b"\xdb\xde") + END


def decode(escaped: bytes, session: int) -> "tuple[int, int, int, bytes] | None":
    """Kind, ticket, sequence and body; None if damaged or from another session."""
    packet = escaped.replace(b"\xdb\xde", b"\x03").replace(b"\xdb\xdc", END)
    packet = packet.replace(b"\xdb\xdd", b"\xdb")
    if len(packet) < 7:
        return None
    seed = 0 if packet[0] == HELLO else session
    if packet[-4:] != struct.pack("<I", crc32(packet[:-4], seed)):
        return None
    return packet[0], packet[1], packet[2], packet[3:-4]


class Splitter:
    """Cuts a byte stream at packet ends, in bounded memory."""

    def __init__(self) -> None:
        self.pending = b""

    def feed(self, data: bytes) -> "list[bytes]":
        pieces = (self.pending + data).split(END)
        self.pending = pieces.pop()[-MAX_PACKET:]
        return [piece for piece in pieces if 0 < len(piece) < MAX_PACKET]

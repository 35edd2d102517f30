"""Bad lines, restarts, pulled cables and garbage, all in virtual time."""

import struct
from collections import Counter
from contextlib import suppress
from random import Random

import numpy as np
import pytest

from einkpipe.epaper import inkplate
from einkpipe.epaper.emulator.lines import VirtualLine
from einkpipe.epaper.firmware import wire
from einkpipe.epaper.link import Link, LinkLostError
from einkpipe.epaper.program import Recorder, step
from einkpipe.errors import DeviceError

SMALL = "waveshare-2in13-v4"
NEVER = float("inf")
BOOT_NOISE = b"ets Jul 29 2019 12:21:46\r\n\r\nrst:0x1 (POWERON_RESET)\xc0\xdb\xff\r\n"


class PowerCut(BaseException):
    pass


class BadLine(VirtualLine):
    """Damages one byte in `spacing` each way, restarts the board, and loses its cable."""

    KINDS = ("change", "drop", "insert", "repeat")

    def __init__(self, device, seed=0, spacing=NEVER, restarts=(), unplug=NEVER, kinds=KINDS):
        super().__init__(device)
        self.random, self.spacing, self.kinds = Random(seed), spacing, kinds
        self.start, self.deaf_until = self.clock, 0
        self.restarts = sorted(self.start + after for after in restarts)
        self.unplug = self.start + unplug
        self.counts = Counter()
        self.clean_bytes = self._gap()
        self.feed = type(device).feed.__get__(device)
        device.feed, device.on_wait = self._to_device, self._cut_power
        device.output = lambda data: self._from_device(self._damage(data))

    def _gap(self):
        return NEVER if self.spacing == NEVER else int(self.random.expovariate(1 / self.spacing))

    def _damage(self, data):
        out = b""
        while self.clean_bytes < len(data):
            good, byte = data[: self.clean_bytes], data[self.clean_bytes]
            data, self.clean_bytes = data[self.clean_bytes + 1 :], self._gap()
            other, kind = byte ^ self.random.randrange(1, 256), self.random.choice(self.kinds)
            bad = {"change": [other], "drop": [], "insert": [other, byte], "repeat": [byte] * 2}
            out += good + bytes(bad[kind])
            self.counts["bad bytes"] += 1
        self.clean_bytes -= len(data)
        return out + data

    def _cut_power(self, _=None):
        if self.restarts and self.device.clock >= self.restarts[0]:
            self.restarts.pop(0)
            raise PowerCut

    def _to_device(self, data):
        self._surviving(
            lambda: self.device.clock < self.deaf_until or self.feed(self._damage(data))
        )

    def run_device(self, until):
        self._surviving(lambda: VirtualLine.run_device(self, until))

    def _surviving(self, action):
        try:
            self._cut_power()
            action()
        except PowerCut:
            self.counts["restarts"] += 1
            self.device.restart()
            self.device.output(BOOT_NOISE)
            self.deaf_until = self.device.clock + 1.2

    def write(self, data):
        self._check()
        super().write(data)

    def read(self, timeout):
        self._check()
        return super().read(timeout)

    def _check(self):
        assert self.clock - self.start < 600, "hung"
        if self.clock > self.unplug:
            self.counts["pulled cables"] = 1
            raise DeviceError("The cable was pulled.")

    def settle(self):
        """Leave the board alone for a little longer than it takes to notice."""
        self.run_device(self.device.clock + wire.QUIET_MS / 1000 + 0.1)
        self.device.on_wait = lambda _: None


def sketch(panel, levels, random):
    """The last picture with a patch of noise: small or large, for both kinds of refresh."""
    height, width = levels.shape
    levels = levels.copy() if random.random() < 0.6 else np.full_like(levels, random.randrange(2))
    top, left = random.randrange(height - 20), random.randrange(width - 20)
    patch = levels[top : top + random.randrange(1, 250), left : left + random.randrange(1, 200)]
    patch[:] = np.random.default_rng(random.getrandbits(32)).integers(
        0, len(panel.palette), patch.shape
    )
    return levels


def transfers(panel, count, line_for):
    """Yields each transfer's line and result, having checked what must hold whatever happens."""
    levels, seen = np.zeros_like(panel.glass.pixels), []
    panel.glass.on_refresh = lambda: seen.append(panel.shows(levels))
    for seed in range(count):
        random, sent = Random(f"{panel.profile.name} {seed}"), None
        levels, line = sketch(panel, levels, random), line_for(random)
        with suppress(DeviceError):
            sent = panel.send(levels, line, seed=seed)
        line.settle()
        assert all(seen), f"seed {seed} showed a wrong frame"
        assert panel.is_off, f"seed {seed} left the panel powered"
        assert panel.device.panel.rejections == []
        assert sent is None or panel.shows(levels)
        yield line, sent


PANELS = [
    (SMALL, {}, 500),
    ("waveshare-7in5-v2", {}, 150),
    ("it8951-10in3", {"width": 160, "height": 120}, 250),
    ("waveshare-7in3-g", {}, 100),
]


def test_a_thousand_bad_transfers(bench):
    tally = Counter()
    for name, size, count in PANELS:
        panel = bench(name, size)

        def line_for(random, panel=panel):
            return BadLine(
                panel.device,
                random.random(),
                spacing=random.choice([150, 500, 1000, 3000, 10000]),
                restarts=[random.expovariate(1 / 2) for _ in range(random.choice([0, 0, 1, 2]))],
                unplug=random.expovariate(1 / 2) if random.random() < 0.2 else NEVER,
            )

        for line, sent in transfers(panel, count, line_for):
            tally += line.counts + Counter([sent.refresh if sent else "failed"])
    print(dict(tally))
    assert tally["full"] + tally["partial"] + tally["failed"] == 1000
    assert min(tally[kind] for kind in ("partial", "failed", "restarts", "pulled cables")) > 50
    assert tally["failed"] < 250


@pytest.mark.parametrize(("name", "size", "count"), PANELS)
def test_one_bad_byte_in_3000_never_stops_a_transfer(bench, name, size, count):
    panel = bench(name, size)
    results = transfers(panel, count // 5, lambda r: BadLine(panel.device, r.random(), 3000))
    assert all(sent for _, sent in results)


def test_a_large_frame_survives_one_bad_byte_in_3000(bench):
    panel = bench("it8951-9in7")
    line = BadLine(panel.device, spacing=3000)
    panel.send(levels := panel.noise(), line)
    assert panel.shows(levels)
    assert line.counts["bad bytes"] > 100
    assert line.overflowed == 0


def test_a_restart_on_open(bench):
    panel = bench(SMALL)
    panel.send(levels := panel.noise(), BadLine(panel.device, restarts=[0]))
    assert panel.shows(levels)


@pytest.mark.parametrize("limit", [115200, 230400])
def test_falls_back_from_a_rate_that_the_line_cannot_carry(bench, limit):
    panel = bench("waveshare-4in2-v2")
    rates = []

    class Limited(BadLine):
        def set_baud(self, rate):
            rates.append(rate)
            self.spacing = 60 if rate > limit else NEVER
            self.clean_bytes = self._gap()
            return super().set_baud(rate)

    panel.send(levels := panel.noise(), Limited(panel.device))
    assert panel.shows(levels)
    assert max(rates) == 460800
    assert rates[-1] == limit
    assert panel.device.baud == 115200


def test_ctrl_c_powers_the_panel_down_at_once(bench):
    panel = bench("waveshare-7in3-g")

    def interrupt(news):
        if news.done > 5000:
            assert panel.device.panel.is_powered
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        panel.send(panel.noise(), progress=interrupt)
    assert panel.is_off
    assert panel.glass.refreshes == []


def test_waits_for_a_refresh_that_a_dead_host_began(bench):
    panel = bench("waveshare-2in9b-v4")
    line = BadLine(panel.device, unplug=3)
    with pytest.raises(DeviceError):
        panel.send(panel.noise(1), line)
    line.unplug = NEVER
    panel.send(levels := panel.noise(2), line)
    assert panel.shows(levels)
    assert panel.glass.refreshes == ["full", "full"]


def test_damage_that_gets_past_the_packet_check_is_not_shown(bench):
    panel = bench(SMALL)
    inflate = panel.device.inflate

    def faulty(source, target):
        count = inflate(source, target)
        target[count // 2] ^= 1
        return count

    panel.device.inflate = faulty
    with pytest.raises(DeviceError, match="damaged, and was not shown"):
        panel.send(np.ones((250, 122), np.uint8))
    assert panel.glass.refreshes == []
    assert panel.is_off


@pytest.mark.parametrize(("level", "message"), [(1, "BUSY line is stuck"), (0, "did not start")])
def test_a_dead_busy_line(bench, level, message):
    panel = bench(SMALL)
    panel.device.busy_level = lambda: level
    panel.device.spi_write = lambda data: None
    with pytest.raises(DeviceError, match=message):
        panel.send(panel.noise())
    assert panel.line.clock < 30
    assert panel.device.flash == wire.NO_MARK
    assert level == 0 or panel.is_off


@pytest.mark.parametrize("echo", [False, True])
def test_no_bridge(bench, echo):
    panel = bench(SMALL)
    panel.device.feed = lambda data: echo and panel.device.output(data)
    with pytest.raises(DeviceError, match=r"No bridge answers.*bridge install"):
        panel.send(panel.noise())
    assert panel.line.clock < 10


def test_another_version_of_the_bridge(bench):
    panel = bench(SMALL)
    greeting = wire.encode(wire.HELLO, 0, 0, struct.pack(wire.GREETING, 2, 7) + b"new", 0)
    panel.device.feed = lambda data: panel.device.output(greeting)
    with pytest.raises(DeviceError, match="speaks version 2"):
        panel.send(panel.noise())


def test_packets_survive_any_splitting_and_no_damage():
    random = Random(1)
    for _ in range(300):
        body = bytes(random.choices(b"\xc0\xdb\xdc\xdd\xde\x03\x00a", k=random.randrange(100)))
        fields = (wire.DATA, random.randrange(256), random.randrange(256), body)
        data, splitter = wire.encode(*fields, 77), wire.Splitter()
        assert b"\x03" not in data
        pieces = [piece for byte in data for piece in splitter.feed(bytes([byte]))]
        assert [wire.decode(piece, 77) for piece in pieces] == [fields]
        assert wire.decode(pieces[0], 78) is None
        damaged = bytearray(pieces[0])
        damaged[random.randrange(len(damaged))] ^= random.randrange(1, 256)
        assert wire.decode(bytes(damaged), 77) in (None, fields)  # a stray escape may stand as is


def garbage(random, session):
    """Noise, or a packet with a good CRC and any content."""
    if random.random() < 0.3:
        return random.randbytes(random.randrange(600))
    kind = random.choice([*b"HDPSBAWF", random.randrange(256)])
    body = random.choice([b"", struct.pack(wire.GREETING, 1, session)])
    body += random.randbytes(random.choice([0, 1, 4, 12, 40]))
    return wire.END + wire.encode(kind, random.randrange(4), random.randrange(4), body, session)


def test_fuzz_the_boards_parser(bench):
    panel, random = bench(SMALL), Random(2)
    board = panel.device
    for session in range(1, 400):
        board.feed(wire.END + wire.encode(wire.HELLO, 0, 0, struct.pack("<BI", 1, session), 0))
        codes = [code for code in range(16) if code != wire.ARM]  # which would set the timeouts
        steps = [step(random.choice(codes), random.randbytes(random.randrange(9))) for _ in "123"]
        board.feed(wire.encode(wire.DATA, 0, 0, Recorder().stream(steps), session))
        for _ in range(15):
            board.feed(garbage(random, session))
        assert len(board.bridge.splitter.pending) <= wire.MAX_PACKET
    assert panel.glass.refreshes == []
    board.clock += 5
    board.watch()
    panel.send(levels := panel.noise())
    assert panel.shows(levels)


@pytest.mark.parametrize("name", [SMALL, "it8951-6in"])
def test_fuzz_the_hosts_parser(bench, name):
    """Whatever the board says, the host ends in time, and with no error but a DeviceError."""
    panel = bench(name, {"width": 64, "height": 250})
    levels = panel.noise()
    for seed in range(150):
        random, line = Random(seed), BadLine(panel.device)

        def output(data, random=random, line=line):
            is_real = random.random() < 0.7
            line._from_device(data if is_real else garbage(random, panel.device.bridge.session))

        panel.device.output = output
        with suppress(DeviceError):
            panel.send(levels, line, seed=seed)
        line.settle()
    assert panel.glass.refreshes


def test_a_board_that_works_for_ever_is_given_up(bench):
    panel = bench(SMALL)
    line = VirtualLine(panel.device)
    link = Link(line, Random(0), work_timeout=20)
    link.hello()

    def heartbeat(timeout):
        line.clock += 0.1
        return wire.encode(wire.WORKING, 0, 0, b"", link.session)

    line.read = heartbeat
    with pytest.raises(DeviceError, match="never finishes") as caught:
        link.deliver(b"", print)
    assert not isinstance(caught.value, LinkLostError)


def test_inkplate_requests_match_the_firmwares_examples():
    assert inkplate.request(inkplate.PING) == b"TS;0001;0;0000;;TE"
    assert inkplate.request(inkplate.IMAGE, 0, 0, 8, 2, "FF00") == b"TS;0040;0;000C;0;0;8;2;FF00;TE"


def test_fuzz_the_inkplate_parsers(bench):
    board, random = bench("inkplate-6", {"width": 64, "height": 32}).device, Random(3)
    words = [b"TS;", b";TE", b";", b"0040", b"0001", b"0026", b"0;", b"0002;", b"8", b"FF", b"\xff"]
    for _ in range(2000):
        text = b"".join(random.choices(words, k=random.randrange(30)))
        assert inkplate.replies(text + b"\nTS;0024;0001;1;TE\r\n")[0x24] == b"1"
        arguments = random.choices(["0", "8", "-1", "999", "", "FF00", "x"], k=random.randrange(7))
        board.feed(text + inkplate.request(random.choice([0x1E, 0x23, 0x40]), *arguments))
        board.clock += 1
        board.watch()


def test_an_inkplate_recovers_from_lost_and_added_bytes_and_restarts(bench):
    panel, completed = bench("inkplate-6", {"width": 240, "height": 120}), 0
    for seed in range(60):
        levels = panel.noise(seed)
        panel.glass.on_refresh = lambda levels=levels: np.testing.assert_equal(
            panel.glass.screen(), levels
        )
        kinds = [("drop",), ("repeat",)][seed % 2]  # one of each in a packet would cancel out
        line = BadLine(panel.device, seed, 20_000, restarts=[seed / 10], kinds=kinds)
        with suppress(DeviceError):
            panel.send(levels, line)
            assert panel.shows(levels)
            completed += 1
    assert completed > 55


def test_an_inkplate_with_the_old_protocol(bench):
    panel = bench("inkplate-6")
    panel.device.feed = lambda data: data == b"#?*" and panel.device.output(b"OK")
    with pytest.raises(DeviceError, match="old peripheral mode"):
        panel.send(panel.noise())

"""Putting the firmware on a board, through MicroPython's raw REPL."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from hashlib import sha256
from itertools import count

from mpremote.transport import TransportError, TransportExecError
from mpremote.transport_serial import SerialTransport
from serial import SerialTimeoutException

from einkpipe.epaper.boards import Board, Wiring, check_for_chip
from einkpipe.epaper.firmware import FOLDER
from einkpipe.epaper.line import PORT_ERRORS, MissingPortError, SerialLine
from einkpipe.errors import DeviceError, InputError

PACKAGE = "einkpipe_bridge"
MARK_FILE = "einkpipe.mark"
OLDEST = (1, 21)  # the first with `deflate`
TRIES = 3  # covers a reset on open, and the end of a dead host's session
TIMEOUT = 2
MAIN = """\
# Starts the einkpipe bridge. For the REPL, press Ctrl-C twice, or use mpremote.
from einkpipe_bridge.board import serve

serve({})
"""
FLASHING = {
    "rp2": """\
  1. Download the .uf2 file for your board from https://micropython.org/download/?port=rp2
  2. Hold the BOOTSEL button while you plug the board in. A drive appears.
  3. Copy the .uf2 file to that drive. The board restarts with MicroPython.""",
    "esp32": """\
  1. Download the .bin file for your board from https://micropython.org/download/?port=esp32
  2. pip install esptool
  3. esptool --port {port} erase-flash      (this erases all that is on the board)
  4. esptool --port {port} write-flash 0x1000 FILE.bin      (on an S3, C3 or C6: 0, not 0x1000)""",
}


def install(
    port: str, board: Board, wiring: Wiring, changes: Mapping[str, int | None]
) -> str | None:
    """Returns the name under which the board's own main.py was kept, if it had one."""
    how = f"\n{FLASHING[board.platform].format(port=port)}\nThen run this command again."
    with _repl(port, f" If the board has no MicroPython yet:{how}") as repl:
        repl.exec("import os, sys")
        name, version, platform = repl.eval(
            "(sys.implementation.name, tuple(sys.implementation.version[:2]), sys.platform)"
        )
        if platform != board.platform and platform in (*FLASHING, "esp8266"):
            raise InputError(f"The board on {port} is an {platform}, which --board does not name.")
        if name != "micropython" or version < OLDEST:
            raise DeviceError(
                f"The board on {port} has {name} {version[0]}.{version[1]}, and the bridge needs "
                f"MicroPython {OLDEST[0]}.{OLDEST[1]} or later. Save any files of yours, then:{how}"
            )
        check_for_chip(repl.eval("sys.implementation._machine"), wiring, changes)
        present = repl.eval("os.listdir()")
        if PACKAGE not in present:
            repl.fs_mkdir(PACKAGE)
        for source in sorted(FOLDER.glob("*.py")):
            _write(repl, f"{PACKAGE}/{source.name}", source.read_bytes())
        if MARK_FILE in present:  # the wiring may lead to another panel now
            repl.fs_rmfile(MARK_FILE)
        draft = f"{PACKAGE}/main.new"
        _write(repl, draft, MAIN.format(wiring).encode())
        backup = None
        if "main.py" in present and not _is_ours(repl):
            names = (f"main-backup-{number}.py" for number in count(1))
            backup = next(name for name in names if name not in present)
            repl.exec(f"os.rename('main.py', {backup!r})")
        repl.exec(f"os.rename({draft!r}, 'main.py')")
    return backup


def remove(port: str) -> str | None:
    """Returns the name of the backup that is main.py again, if there was one."""
    with _repl(port, "") as repl:
        repl.exec("import os")
        present = repl.eval("os.listdir()")
        backup = None
        if "main.py" in present and _is_ours(repl):
            repl.fs_rmfile("main.py")
            backups = [name for name in present if re.fullmatch(r"main-backup-\d+\.py", name)]
            if backup := max(backups, key=lambda name: (len(name), name), default=None):
                repl.exec(f"os.rename({backup!r}, 'main.py')")
        if PACKAGE in present:
            for name in repl.eval(f"os.listdir({PACKAGE!r})"):
                repl.fs_rmfile(f"{PACKAGE}/{name}")
            repl.fs_rmdir(PACKAGE)
        if MARK_FILE in present:
            repl.fs_rmfile(MARK_FILE)
    return backup


def _is_ours(repl: SerialTransport) -> bool:
    """A main.py to which the user has added anything is theirs."""
    pattern = r"\{[^\n]*\}".join(map(re.escape, MAIN.split("{}")))
    return bool(re.fullmatch(pattern.encode(), repl.fs_readfile("main.py")))


def _write(repl: SerialTransport, path: str, data: bytes) -> None:
    repl.fs_writefile(path, data)
    if repl.fs_hashfile(path, "sha256") != sha256(data).digest():
        raise OSError(f"{path} arrived damaged")


@contextmanager
def _repl(port: str, advice: str) -> Iterator[SerialTransport]:
    """The board's raw REPL. Afterwards the board starts its main.py."""
    try:
        repl = SerialTransport(port)
    except (TransportError, ValueError) as error:
        try:
            SerialLine(port).close()  # raises with the reason, which mpremote drops
        except MissingPortError as missing:
            raise DeviceError(f"{missing}{advice}") from error
        raise DeviceError(f"Cannot open {port}.") from error
    try:
        repl.serial.timeout = repl.serial.write_timeout = TIMEOUT
        if not any(_enter(repl) for _ in range(TRIES)):
            raise DeviceError(f"MicroPython does not answer on {port}.{advice}")
        try:
            yield repl
        finally:
            with suppress(*PORT_ERRORS):
                repl.exit_raw_repl()
                repl.serial.write(b"\x04")
    except (TransportError, *PORT_ERRORS) as error:
        cause = error.error_output if isinstance(error, TransportExecError) else str(error)
        last_line = cause.strip().rpartition("\n")[2]
        raise DeviceError(
            f"Could not change the files on {port}: {last_line}. Check the "
            "cable and that the board has 30 kB free, and try again."
        ) from error
    finally:
        with suppress(*PORT_ERRORS):
            repl.close()
        repl.serial.close()


def _enter(repl: SerialTransport) -> bool:
    quietly = redirect_stdout(io.StringIO())  # mpremote prints whatever it got instead
    with suppress(TransportError, SerialTimeoutException), quietly:
        repl.enter_raw_repl(soft_reset=False, timeout_overall=TIMEOUT)
        return True
    return False

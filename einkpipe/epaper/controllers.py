"""Programs for the controllers that take a command byte and data: SSD168x and UltraChip's kin."""

import struct

from einkpipe.epaper.firmware import wire
from einkpipe.epaper.packing import Levels, pack_plane, planes_of
from einkpipe.epaper.program import arm, command, compile_steps, select, step, writes
from einkpipe.epaper.updates import Region, Update, whole
from einkpipe.errors import ProfileError
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.panel import Panel, Plane

SSD_NEW, SSD_OLD = 0x24, 0x26
UC_NEW, UC_OLD = 0x13, 0x10
STRIPE_BYTES = wire.MAX_RECORD - 64  # leaves room in a record for the stripe's commands
FORGET = step(wire.MARK, wire.NO_MARK)


def program(update: Update, profile: DisplayProfile, panel: Panel) -> list[bytes]:
    """From waking the controller to powering it down."""
    is_ssd = panel.controller.startswith("ssd")
    planes = planes_of(profile, update.level_count)
    if panel.partial and update.level_count != 2:
        raise ProfileError("Only a black-and-white panel can have panel.partial. Set it to null.")
    start = arm(panel, int(is_ssd), compile_steps(f"wait, {panel.sleep}", panel))
    start += compile_steps(panel.init, panel)
    refresh = compile_steps(panel.refresh, panel)
    afterwards: list[bytes] = []
    if panel.partial and update.previous is not None:
        start += compile_steps(panel.partial.init, panel)
        refresh = compile_steps(panel.partial.refresh, panel)
        if is_ssd:
            pixels, afterwards = _ssd_partial(update, update.previous)
        else:
            pixels = _uc_partial(update, update.previous)
    elif is_ssd:
        if panel.partial:  # the next partial refresh compares with this copy
            planes = [*planes, _mono(SSD_OLD)]
        pixels = _ssd_stripes(update.levels, update.region, planes)
    else:
        pixels = _uc_planes(update.levels, planes, panel.halves)
    if afterwards:  # an SSD168x turns its high voltage off as part of each refresh
        return [start, *pixels, FORGET + refresh, *afterwards, step(wire.OFF)]
    return [start, *pixels, FORGET + refresh + step(wire.OFF)]


def _mono(memory: int) -> Plane:
    return Plane(command=memory, codes=[0, 1])


def _ssd_partial(update: Update, previous: Levels) -> tuple[list[bytes], list[bytes]]:
    """The chip drives every pixel on which its two memories differ, so both must be whole."""
    new, old = _mono(SSD_NEW), _mono(SSD_OLD)
    restore = [] if update.warm else _ssd_stripes(previous, whole(previous), [new, old])
    return (
        restore + _ssd_stripes(update.levels, update.region, [new]),
        _ssd_stripes(update.levels, update.region, [new, old]),
    )


def _ssd_stripes(levels: Levels, region: Region, planes: list[Plane]) -> list[bytes]:
    """Each stripe goes to all planes in turn, so that equal planes cross the wire once."""
    first, last = region.left // 8, (region.right - 1) // 8
    if last > 255 or any(plane.bits != 1 for plane in planes):
        raise ProfileError("An SSD168x takes 1-bit planes, of up to 2048 pixels across.")
    height = STRIPE_BYTES // (last + 1 - first)
    runs = []
    for top in range(region.top, region.bottom, height):
        stripe = region._replace(top=top, bottom=min(top + height, region.bottom))
        runs.append(
            command(0x11, b"\x03")
            + command(0x44, bytes([first, last]))
            + command(0x45, struct.pack("<2H", top, stripe.bottom - 1))
        )
        cursor = command(0x4E, bytes([first])) + command(0x4F, struct.pack("<H", top))
        sent = b""
        for plane in planes:
            data = pack_plane(stripe.of(levels), plane)
            if data == sent:
                runs[-1] += cursor + command(plane.command) + step(wire.AGAIN)
            else:
                runs.append(cursor + command(plane.command) + step(wire.WRITE, data))
            sent = data
    return runs


def _uc_partial(update: Update, previous: Levels) -> list[bytes]:
    """Deep sleep empties this chip's memory, but it drives only its window."""
    region = update.region
    window = struct.pack(
        ">4HB", region.left, region.right - 1 | 7, region.top, region.bottom - 1, 1
    )
    return [
        command(0x91) + command(0x90, window),
        *_uc_planes(region.of(previous), [_mono(UC_OLD)]),
        *_uc_planes(region.of(update.levels), [_mono(UC_NEW)]),
    ]


def _uc_planes(levels: Levels, planes: list[Plane], halves: bool = False) -> list[bytes]:
    middle = levels.shape[1] // 2
    parts = [(select("first"), levels[:, :middle]), (select("second"), levels[:, middle:])]
    runs = []
    for chip, part in parts if halves else [(b"", levels)]:
        for plane in planes:
            runs += [chip + command(plane.command), *writes(pack_plane(part, plane))]
    return runs

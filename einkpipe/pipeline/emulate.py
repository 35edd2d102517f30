"""A stand-in for a board and its panel."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from threading import Event

from einkpipe.epaper.emulator.device import EmulatedDevice
from einkpipe.epaper.emulator.lines import device_for, serve_terminal
from einkpipe.files import StrPath, check_output
from einkpipe.frame import Frame, nominal_palette
from einkpipe.framefile import check_format
from einkpipe.pipeline.render import load_display
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.loading import ProfileSource, profile_files


def emulate(
    profile: ProfileSource,
    screen: StrPath | None,
    on_port: Callable[[str], None],
    *,
    overrides: Mapping[str, object] | None = None,
    real_time: bool = False,
    stop: Event | None = None,
) -> None:
    """Serve until `stop` is set. `on_port` gets the name of a port that pyserial opens.

    `screen` is rewritten at each refresh. With `real_time`, refreshes take as long as on glass,
    and senders take it for a real panel.
    """
    display = load_display(profile, overrides=overrides)
    device = emulated_device(display, screen, profile_files(profile), wears=real_time)
    serve_terminal(device, on_port, stop or Event(), real_time)


def emulated_device(
    display: DisplayProfile,
    screen: StrPath | None,
    inputs: Iterable[object],
    *,
    wears: bool = False,
) -> EmulatedDevice:
    device = device_for(display, wears=wears)
    if screen is not None:
        check_output(screen, inputs)
        check_format(Path(screen).suffix.lower().removeprefix("."))
        palette = nominal_palette(display)
        device.glass.on_refresh = lambda: Frame(device.glass.screen(), palette).save(
            screen, display
        )
    return device

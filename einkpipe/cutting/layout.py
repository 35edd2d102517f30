"""The size of a piece, and whether the material and the machine can make it."""

from dataclasses import dataclass

from einkpipe.cutting.limits import Limits
from einkpipe.errors import InputError, ProfileError
from einkpipe.profiles.cutter import CutterProfile, MachineProfile, laser_hazard

MOST_SQUARE_WEBS = 4_000_000  # 2 by 2 m in card
MOST_MM = 10_000
_FEWEST_MARKS = 4  # webs and holes across the picture's shorter side


@dataclass(frozen=True)
class Layout:
    """A finished piece in mm. The picture fills what is inside the border."""

    width: float
    height: float
    border: float

    @property
    def picture_width(self) -> float:
        return self.width - 2 * self.border

    @property
    def picture_height(self) -> float:
        return self.height - 2 * self.border


def lay_out(pixels: tuple[int, int], width: float, profile: CutterProfile) -> Layout:
    border, aspect = profile.border, pixels[1] / pixels[0]
    least = _FEWEST_MARKS * (profile.min_web + profile.min_hole) / min(aspect, 1) + 2 * border
    if width < least:
        raise InputError(
            f"{width:g} mm is too small for {profile.name}: with {profile.min_web:g} mm webs, "
            f"{profile.min_hole:g} mm holes and a {border:g} mm border, this picture needs a "
            f"width of at least {least + 0.5:.0f} mm."
        )
    aims = Limits.of(profile).with_margin()
    if profile.backed and 0 < border < (weedable := aims.web + aims.hole + aims.kerf):
        raise InputError(
            f"A weeding border in {profile.name} needs at least {weedable + 0.05:.1f} mm, not "
            f"{border:g} mm. Use --border 0mm for none."
        )
    height = (width - 2 * border) * aspect + 2 * border
    most_area = MOST_SQUARE_WEBS * profile.min_web**2
    if max(width, height) > MOST_MM or width * height > most_area:
        raise InputError(
            f"{width:g} x {height:.0f} mm is too large: the limit in {profile.name} is "
            f"{most_area / 1e6:.3g} square metres, and {MOST_MM / 1000:g} m on a side."
        )
    return Layout(width, height, border)


def check_tool(profile: CutterProfile, machine: MachineProfile) -> None:
    if machine.tool == "laser" and (hazard := laser_hazard(profile.material)):
        raise ProfileError(
            f"{machine.name} is a laser. Never put {profile.material} in a laser: {hazard}."
        )
    if machine.tool != profile.tool:
        raise ProfileError(
            f"{profile.name} is for a {profile.tool}, and {machine.name} cuts with a "
            f"{machine.tool}. Run `einkpipe profiles` to see the materials."
        )


def check_bed(layout: Layout, profile: CutterProfile, machine: MachineProfile) -> None:
    kerf = Limits.of(profile).kerf
    width, height = layout.width + kerf, layout.height + kerf
    across, down = machine.bed_width or float("inf"), machine.bed_height or float("inf")
    if width <= across + 1e-6 and height <= down + 1e-6:
        return
    bed = f"{across:g} x {down:g} mm" if machine.bed_height else f"{across:g} mm wide"
    scale = min(
        (across - kerf - 2 * layout.border) / layout.picture_width,
        (down - kerf - 2 * layout.border) / layout.picture_height,
    )
    cure = f"--width {int(layout.picture_width * scale + 2 * layout.border)}mm fits"
    if height <= across and width <= down:
        cure += f", and so does --rotate 90 --width {layout.height:.1f}mm"
    raise InputError(
        f"The job is {round(width, 2):g} x {round(height, 2):g} mm, and the bed of {machine.name} "
        f"is {bed}. {cure}."
    )

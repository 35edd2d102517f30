"""A styled picture as a frame, a stencil or a full-colour picture."""

from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from einkpipe.frame import Frame, grey_palette
from einkpipe.methods import frame_method, stencil_method
from einkpipe.methods.style.imitate import imitate, screened, shown, styled_greys, two_tone
from einkpipe.methods.style.model import DEFAULT_STYLE, Style, TextureFacts, load_style
from einkpipe.methods.style.planes import Plane, luminance, through, to_image
from einkpipe.profiles.base import PictureProfile
from einkpipe.profiles.cutter import CutterProfile
from einkpipe.profiles.display import DisplayProfile
from einkpipe.stencil import Drawing, Stencil
from einkpipe.tone import tone_table

# Of what straight lines could leave open, by what is left standing. Dots run together soonest.
_OPEN_SHARE = {"ink": 0.85, "paper": 0.58}
_CUT_CONTRAST = 1.25  # repairs take most from the widest openings, which flattens the highlights
_STENCIL_ZOOM = 3  # samples of the field for each pixel of texture
_MOST_STENCIL_SAMPLES = 16e6


def to_picture(picture: Image.Image, profile: PictureProfile, *, colour: bool) -> Image.Image:
    """At a full 8 bits. In colour, the style changes the luminance and keeps the hue."""
    style = load_style(profile.model)
    restyle = partial(styled_greys, style, options=profile.style, seed=profile.seed)
    if colour and style.texture and style.texture.facts.look == "ink":
        value, wash = _value_and_wash(picture)  # black and white have no room for a hue
        return to_image(wash * restyle(value)[..., None])
    grey = luminance(picture)
    styled = restyle(grey)
    if not colour:
        return to_image(styled)
    chroma = np.asarray(picture, np.float32) / 255 - grey[..., None]
    # Fade the colour where it would not fit, since clipping it would change the luminance.
    room = np.minimum(
        (1 - styled) / chroma.max(axis=2).clip(1e-6), styled / (-chroma.min(axis=2)).clip(1e-6)
    )
    return to_image(styled[..., None] + chroma * room.clip(0, 1)[..., None])


def to_frame(picture: Image.Image, profile: DisplayProfile) -> Frame:
    style = load_style(profile.model)
    dither = profile.style.dither
    if dither == "auto":
        dither = _own_texture(style) is None
    if dither:
        styled = to_picture(picture, profile, colour=bool(profile.inks))
        frame = _dithered(styled.convert("RGB"), profile)
    elif profile.inks:
        frame = _tinted(picture, style, profile)
    else:
        levels = _levels(luminance(picture), style, profile)
        frame = Frame(levels.astype(np.uint8), grey_palette(profile.depth))
    made = {"style": Path(profile.model or DEFAULT_STYLE).stem, "seed": profile.seed}
    return Frame(frame.levels, frame.palette, made=made)


def to_stencil(
    picture: Image.Image, profile: CutterProfile, width_mm: float, height_mm: float
) -> Stencil | Drawing:
    from einkpipe.methods.texture.hatch_tone import tones_of  # brings geometry that frames skip

    style = load_style(profile.model)
    facts = _own_texture(style)
    if facts is None:
        styled = to_picture(picture, profile, colour=False).convert("RGB")
        plain = profile.model_copy(update={"method": "dither", "model": None})
        return stencil_method("dither")(styled, plain, width_mm, height_mm)

    pitch_mm = profile.line_pitch * profile.style.scale
    finest_mm = (width_mm * height_mm / _MOST_STENCIL_SAMPLES) ** 0.5
    pixel_mm = max(pitch_mm / facts.marks.pitch, finest_mm)
    sample_mm = max(pixel_mm / _STENCIL_ZOOM, finest_mm)
    size = max(2, round(width_mm / sample_mm)), max(2, round(height_mm / sample_mm))

    # Whichever of ink and paper hangs together becomes the material, so a net of strokes is left
    # standing and dots are cut out. The tones are turned over where that needs it.
    opens_paper = facts.marks.connected == "ink"
    lightness = np.linspace(0, 1, 256, dtype=np.float32)
    tone = tones_of(picture, profile, width_mm, height_mm).accented
    grey, wanted = (tone, lightness) if profile.openings == "light" else (1 - tone, 1 - lightness)
    most_open = _OPEN_SHARE[facts.marks.connected] * max(0.3, 1 - profile.min_web / pitch_mm)
    opened = most_open * wanted**_CUT_CONTRAST
    curve = partial(through, opened if opens_paper else 1 - opened)
    options = profile.style.model_copy(update={"scale": pixel_mm / sample_mm})
    field = imitate(style, grey, options, profile.seed, curve, size)
    if facts.look == "grain":
        field = screened(field, 1, facts.marks.pitch * options.scale)
    return Stencil((field - 0.5) * (pitch_mm / 2 * (1 if opens_paper else -1)), width_mm, height_mm)


def _own_texture(style: Style) -> TextureFacts | None:
    """The texture, if it can carry the picture's tones with no help from dithering."""
    return style.texture.facts if style.texture and style.texture.facts.look != "sparse" else None


def _dithered(picture: Image.Image, profile: DisplayProfile) -> Frame:
    return frame_method("dither")(
        picture, profile.model_copy(update={"method": "dither", "model": None})
    )


def _levels(grey: Plane, style: Style, profile: DisplayProfile) -> Plane:
    """The nearest level to each pixel of the styled picture."""
    facts, top = _own_texture(style), 2**profile.depth - 1
    # Ink mixes black with white, whatever greys the panel has, so it takes the 1-bit curve.
    inked = facts is not None and facts.look == "ink"
    table = tone_table(profile.model_copy(update={"depth": 1}) if inked else profile)
    styled = imitate(style, grey, profile.style, profile.seed, partial(through, table))
    if facts and inked:
        styled = (two_tone if top == 1 else shown)(facts, styled, profile.style.scale)
    elif facts:
        styled = screened(styled, top, facts.marks.pitch * profile.style.scale)
    return np.asarray(np.rint(styled.clip(0, 1) * top))


def _tinted(picture: Image.Image, style: Style, profile: DisplayProfile) -> Frame:
    """A tinted print: black marks, undithered, over a wash of the picture's colours."""
    value, wash = _value_and_wash(picture)
    frame = _dithered(to_image(wash), profile)
    paper = _levels(value, style, profile.model_copy(update={"depth": 1})) > 0
    black = np.uint8(np.sum(frame.palette, axis=1).argmin())
    return Frame(np.where(paper, frame.levels, black), frame.palette)


def _value_and_wash(picture: Image.Image) -> tuple[Plane, Plane]:
    """The colours at their brightest, and the darkness that marks must add to that wash."""
    colours = np.asarray(picture, np.float32) / 255
    value = np.maximum(np.maximum(colours[..., 0], colours[..., 1]), colours[..., 2])
    # The hue of a nearly black pixel is noise, so it fades to white.
    return value, 1 - (value[..., None] - colours) / value[..., None].clip(0.25)

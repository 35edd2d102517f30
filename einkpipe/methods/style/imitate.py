"""Apply a style to a grey picture."""

from collections.abc import Callable
from functools import partial

import numpy as np

from einkpipe.errors import InputError
from einkpipe.methods.style.model import Style, Texture, TextureFacts
from einkpipe.methods.style.network import apply_network
from einkpipe.methods.style.planes import Plane, local_mean, resized
from einkpipe.profiles.style import StyleOptions

MOST_PIXELS = 64_000_000
_TONE_PASSES = 2
_TONE_STEP = 0.8


def imitate(
    style: Style,
    grey: Plane,
    options: StyleOptions,
    seed: int,
    curve: Callable[[Plane], Plane] = np.asarray,
    size: tuple[int, int] | None = None,
) -> Plane:
    """The styled picture with a tone curve applied, or for ink, its relief.

    For ink the curve goes before the texture, so that it picks heavier or lighter marks.
    `size` is the result's, if it is not to be the picture's.
    """
    height, width = grey.shape
    size = size or (width, height)
    working = max(1, round(size[0] / options.scale)), max(1, round(size[1] / options.scale))
    if working[0] * working[1] > MOST_PIXELS:
        raise InputError(
            f"A style would have to draw {working[0]}x{working[1]} pixels, over its limit of "
            f"{MOST_PIXELS // 10**6} megapixels. Use a smaller picture, or raise style.scale."
        )
    styled = resized(grey, working).clip(0, 1)
    if style.weights is not None:
        styled = apply_network(style.weights, styled)
    if texture := style.texture:
        if texture.facts.smoothing:
            styled = local_mean(styled, texture.facts.smoothing)
        if texture.facts.look == "ink":
            base = curve(stretch(styled, texture.facts.levels))
            return resized(textured(texture, base, seed, options.continuity), size)
        styled = textured(texture, styled, seed, options.continuity)
    return curve(resized(styled, size).clip(0, 1))


def styled_greys(style: Style, grey: Plane, options: StyleOptions, seed: int) -> Plane:
    """The picture as the example's maker would have made it: the paper's B'."""
    styled = imitate(style, grey, options, seed)
    if not style.texture:
        return styled
    ink, paper = style.texture.facts.levels
    return ink + (paper - ink) * shown(style.texture.facts, styled, options.scale)


def textured(texture: Texture, base: Plane, seed: int, continuity: float = 1) -> Plane:
    """The base with texture added. For ink, that makes a relief."""
    from einkpipe.methods.style.synthesis import assemble, synthesise  # numba is slow to load

    facts = texture.facts
    search = facts.search.model_copy(update={"balance": facts.search.balance * continuity})
    places = synthesise(texture.example, search, base, seed)
    grown = assemble(texture.example.texture, places, base.shape, blend=facts.look == "ink")
    if facts.look != "ink":
        return facts.limited(base + facts.gain(base) * grown, base).clip(0, 1)
    # Blending thins small marks, so hold the tone to that of the patches that were copied.
    marks = shown(facts, texture.after) - texture.base
    tone = (base + assemble(marks, places, base.shape, blend=True)).clip(0, 1)
    relief = _hold_tone(base + grown, tone, partial(shown, facts), round(facts.marks.pitch / 2))
    return facts.limited(relief, base)


def shown(facts: TextureFacts, styled: Plane, scale: float = 1) -> Plane:
    """A relief as the share of each pixel that is paper. Other looks are shown as they are."""
    if facts.look != "ink":
        return styled
    return (0.5 + (styled - 0.5) * (facts.marks.pitch * scale / 2)).clip(0, 1)


def two_tone(facts: TextureFacts, relief: Plane, scale: float) -> Plane:
    """A relief in black and white. Marks too thin for a pixel swell, so that no tone is lost."""

    def paper(field: Plane) -> Plane:
        return (field > 0.5).astype(np.float32)

    cell = round(facts.marks.pitch * scale / 2)
    return paper(_hold_tone(relief, shown(facts, relief, scale), paper, cell))


def screened(styled: Plane, top: int, pitch: float) -> Plane:
    """Strengthen a grey texture until it spans one step between levels, and so carries the tone."""
    cell = max(2, round(pitch / 2))
    detail = styled - local_mean(styled, cell)
    spread = np.sqrt(local_mean(detail**2, 2 * cell)) + 1e-3
    evenly_spread = np.tanh(0.85 * detail / spread) / 2  # near the normal distribution's integral
    lacking = (1 / top - spread * 12**0.5).clip(0)
    return _hold_tone(
        styled + lacking * evenly_spread,
        styled,
        lambda field: np.rint(field.clip(0, 1) * top) / top,
        cell,
    )


def stretch(plane: Plane, levels: tuple[float, float]) -> Plane:
    ink, paper = levels
    return ((plane - ink) / (paper - ink)).clip(0, 1)


def _hold_tone(field: Plane, tone: Plane, show: Callable[[Plane], Plane], cell: int) -> Plane:
    """Raise and lower `field` smoothly until what is shown of it has this tone.

    Marks swell or shrink where they are. No error is passed from pixel to pixel.
    """
    for _ in range(_TONE_PASSES):
        field = field + _TONE_STEP * local_mean(tone - show(field), max(2, cell))
    return field

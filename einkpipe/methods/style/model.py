"""A learned style, and the file that holds it."""

import io
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Literal

import numpy as np
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from einkpipe.files import StrPath
from einkpipe.methods.style.network import WEIGHT_COUNT
from einkpipe.methods.style.planes import Plane, luminance, through, to_image
from einkpipe.modelfile import ModelFile, read_model, write_model

KIND, VERSION = "style", 1
DEFAULT_STYLE = "engraving"
FINEST = 8  # the side of the smallest patch
LARGEST_EXAMPLE = 768  # pixels along a side
RELIEF_LIMIT = 0.625  # how far the relief goes either side of one half

Look = Literal["ink", "grain", "sparse"]
_Grey = Annotated[float, Field(ge=0, le=1)]
_Relief = Annotated[float, Field(ge=-1, le=2)]
_Angle = Annotated[float, Field(ge=-7, le=7)]
_Unit = Annotated[float, Field(ge=-1, le=1)]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Search(_Stored):
    """How to match patches. Training picks what imitates a held-out part of the pair best."""

    balance: float = Field(gt=0, le=1e4)  # the weight of continuity against likeness
    largest: Literal[8, 16, 32, 64]  # the side of the coarsest patch
    keys: Literal["mean-variance", "components"]


class Marks(_Stored):
    """The marks that an example makes in its mid-tones."""

    pitch: float = Field(ge=1, le=LARGEST_EXAMPLE)  # pixels from one to the next
    connected: Literal["ink", "paper"]  # which of the two hangs together better


class TextureFacts(_Stored):
    """All that is learned about a texture, but for the example's pixels."""

    # `ink` is black marks on white, `grain` is greys that vary everywhere, and `sparse` leaves
    # flat areas, which only dithering can show.
    look: Look
    levels: tuple[_Grey, _Grey]  # of ink and paper; the example is stored stretched from these
    smoothing: int = Field(ge=0, le=16)  # how far the style blurs the picture, in pixels
    gains: tuple[Annotated[float, Field(ge=0.01, le=1)], ...] = Field(min_length=2)  # by tone
    limits: tuple[tuple[_Relief, _Relief], ...] = Field(min_length=2)  # by tone
    waves: tuple[tuple[_Unit, _Unit, _Unit, _Angle], ...] = Field(max_length=64)
    marks: Marks
    search: Search

    @field_validator("levels")
    @classmethod
    def _ink_is_darker(cls, levels: tuple[float, float]) -> tuple[float, float]:
        if levels[1] - levels[0] < 0.1:
            raise ValueError("the ink must be darker than the paper")
        return levels

    def gain(self, base: Plane) -> Plane:
        """How strong the texture is over each tone. Divided by this, it is alike everywhere."""
        table = np.interp(np.linspace(0, 1, 256), np.linspace(0, 1, len(self.gains)), self.gains)
        return through(table.astype(np.float32), base)

    def limited(self, styled: Plane, base: Plane) -> Plane:
        """Keep to what the example makes of each tone, so that no stroke strays on bare paper."""
        nearest = np.rint(np.linspace(0, len(self.limits) - 1, 256)).astype(int)
        low, high = np.array(self.limits, np.float32)[nearest].T
        return np.minimum(np.maximum(styled, through(low, base)), through(high, base))


@dataclass(frozen=True, eq=False)
class Example:
    """What synthesis copies from. Hashed by identity, so that its indexes can be cached on it."""

    base: Plane
    texture: Plane
    waves: Plane


@dataclass(frozen=True, eq=False)
class Texture:
    """The local part of a style: the difference between two pictures."""

    facts: TextureFacts
    base: Plane  # the example before it was styled, or the network's imitation of it

    # The styled example. For ink it is a relief: one half at the edge of a mark, rising by 1
    # for each half pitch away from it. Reliefs blend, enlarge and shift in tone with no greys.
    after: Plane

    @cached_property
    def example(self) -> Example:
        texture = (self.after - self.base) / self.facts.gain(self.base)
        return Example(self.base, texture, np.array(self.facts.waves, np.float32))


@dataclass(frozen=True, eq=False)
class Style:
    """The network, the texture or both: the paper's three cases."""

    weights: Plane | None
    texture: Texture | None

    @property
    def case(self) -> str:
        if self.texture is None:
            return "network alone"
        return "texture alone" if self.weights is None else "network and texture"

    def save(self, path: StrPath) -> None:
        members: dict[str, bytes] = {}
        if self.weights is not None:
            members["network.f32"] = self.weights.astype("<f4").tobytes()
        if texture := self.texture:
            members["base.png"] = _png(texture.base)
            members["after.png"] = _png(_about_grey(texture.after, 1 / _spread(texture.facts)))
        facts = {
            "network": self.weights is not None,
            "texture": texture and texture.facts.model_dump(),
        }
        write_model(path, KIND, VERSION, facts, members)


def load_style(name_or_path: StrPath | None) -> Style:
    return _unpack(read_model(name_or_path or DEFAULT_STYLE, KIND, VERSION))


@lru_cache(maxsize=8)
def _unpack(model: ModelFile) -> Style:
    try:
        weights = _read_weights(model) if model.manifest["network"] else None
        texture = _read_texture(model) if model.manifest["texture"] else None
    except KeyError as error:
        raise model.damaged(f"it lacks {error}.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, ("texture", *fault["loc"])))
        raise model.damaged(f"{place}: {fault['msg']}.") from error
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise model.damaged("its example pictures cannot be read.") from error
    if weights is None and texture is None:
        raise model.damaged("it has neither a network nor a texture.")
    return Style(weights, texture)


def _read_weights(model: ModelFile) -> Plane:
    data = model.members["network.f32"]
    if len(data) != 4 * WEIGHT_COUNT or not (abs(np.frombuffer(data, "<f4")) < 1e6).all():
        raise model.damaged(f"its network is not {WEIGHT_COUNT} ordinary numbers.")
    return np.frombuffer(data, "<f4").astype(np.float32)


def _read_texture(model: ModelFile) -> Texture:
    facts = TextureFacts.model_validate(model.manifest["texture"])
    base, after = (
        Image.open(io.BytesIO(model.members[name]), formats=["PNG"])
        for name in ("base.png", "after.png")
    )
    # Synthesis reads patches without checking its bounds, so the sizes must be right.
    sides_fit = min(base.size) >= facts.search.largest and max(base.size) <= LARGEST_EXAMPLE
    if base.size != after.size or not sides_fit:
        raise model.damaged("its example pictures have the wrong size.")
    return Texture(facts, luminance(base), _about_grey(luminance(after), _spread(facts)))


def _spread(facts: TextureFacts) -> float:
    return 2 * RELIEF_LIMIT if facts.look == "ink" else 1.0


def _about_grey(plane: Plane, factor: float) -> Plane:
    return np.asarray(0.5 + (plane - 0.5) * factor, np.float32)


def _png(plane: Plane) -> bytes:
    file = io.BytesIO()
    to_image(plane).save(file, "PNG", optimize=True)
    return file.getvalue()

"""Frame to colour picture."""

from collections.abc import Mapping

import numpy as np
from PIL import Image
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from einkpipe.errors import InputError
from einkpipe.files import StrPath
from einkpipe.frame import Frame
from einkpipe.framefile import read_frame
from einkpipe.methods.texture.decode import is_own_frame, to_picture
from einkpipe.methods.texture.model import KIND, TextureModel, load_texture_model
from einkpipe.modelfile import shipped_models
from einkpipe.picture.loading import PictureSource
from einkpipe.pipeline.render import load_display
from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.loading import ProfileSource
from einkpipe.tone import tone_record


class _Made(BaseModel):
    """The part of a frame's record that restoring needs."""

    method: str
    rotate: int = Field(multiple_of=90)
    strength: FiniteFloat = Field(ge=0)
    tone: list[FiniteFloat] = Field(min_length=256, max_length=256)


def restore(
    frame: PictureSource | Frame,
    profile: ProfileSource | None = None,
    *,
    model: StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
) -> Image.Image:
    """Recover the colours of a frame that the `texture` method made, the picture's way up.

    A frame PNG says how it was made, and that is what counts. Any other file needs its profile.
    """
    display = None if profile is None else load_display(profile, None, model, overrides)
    found = read_frame(frame, display)
    made = _how_made(found, display)
    if made.method == "none":  # the picture had only the display's colours, and is still there
        picture = found.image().convert("RGB")
    elif made.method != "texture" or not found.is_grey:
        raise InputError(
            f"This frame holds no colours to restore: it was made by the '{made.method}' method"
            f"{'' if found.is_grey else ' in coloured inks'}. Only grey 'texture' frames do."
        )
    else:
        source = found.profile or display
        named = model or (source.model if source and source.method == "texture" else None)
        tones = np.array(made.tone, np.float32)
        job = _maker(found, named), found.levels, found.depth, tones, made.strength
        if not found.made and not is_own_frame(*job):
            raise InputError(
                f"This is not a frame that {job[0].id} can read: its dots are not that model's. "
                "It may come from another method or model, or have been cropped or turned."
            )
        picture = to_picture(*job)
    return picture.rotate(made.rotate, expand=True)


def _how_made(frame: Frame, display: DisplayProfile | None) -> _Made:
    if frame.made:
        try:
            return _Made.model_validate(frame.made)
        except ValidationError as error:
            field = error.errors()[0]["loc"][0]
            raise InputError(f"The frame's record is damaged, at '{field}'.") from error
    if display is None:
        raise InputError("The frame does not say how it was made. Give the profile that made it.")
    if display.size not in (None, frame.size):
        raise InputError(
            f"This is not a frame of '{display.name}': it is {frame.size[0]}x{frame.size[1]}, "
            f"and that display is {display.width}x{display.height}."
        )
    turn = 0 if display.rotate == "auto" else display.rotate
    return _Made(
        method=display.method, rotate=turn, strength=display.strength, tone=tone_record(display)
    )


def _maker(frame: Frame, named: StrPath | None) -> TextureModel:
    """Only the decoder that was trained with a frame's encoder can read it."""
    if frame.model is None:
        return load_texture_model(named)
    shipped = [name for name in shipped_models(KIND) if frame.model.startswith(f"{name}@")]
    for candidate in [*shipped, named]:
        if (model := load_texture_model(candidate)).id == frame.model:
            return model
    raise InputError(
        f"This frame was made by the model {frame.model}, and {model.id} cannot read it. "
        "Give that model's file with --model."
    )

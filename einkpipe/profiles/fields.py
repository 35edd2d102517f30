"""The types that profile sections are made of."""

from typing import Annotated, Literal, get_args, get_origin

from PIL import ImageColor
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    WithJsonSchema,
    model_validator,
)

from einkpipe.units import LENGTH_PATTERN, millimetres


def _hex_colour(colour: object) -> str:
    if not isinstance(colour, str):
        raise ValueError(f'{colour} is not a colour. Write it in quotes, as "#ff0000".')
    try:
        channels = ImageColor.getrgb(colour.strip())
    except ValueError:
        channels = None
    if channels is None or len(channels) != 3 or max(channels) > 255:
        raise ValueError(f"'{colour}' is not a colour. Write it as \"#ff0000\", or as red.")
    return f"#{bytes(channels).hex()}"


# Written with a unit, held in millimetres.
Length = Annotated[
    float,
    BeforeValidator(millimetres),
    PlainSerializer(lambda mm: f"{mm:.6f}".rstrip("0").rstrip(".") + "mm"),
    WithJsonSchema({"type": "string", "format": "length", "pattern": LENGTH_PATTERN}),
]

# Written as in CSS, held as "#rrggbb".
Colour = Annotated[
    str, BeforeValidator(_hex_colour), WithJsonSchema({"type": "string", "format": "color"})
]


def rgb(colour: str) -> tuple[int, int, int]:
    """The channels of a validated `Colour`."""
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


class Section(BaseModel):
    """Frozen and strict. A field's docstring becomes its entry in the schema and the manual."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _choices_in_any_case(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        fields = dict(given)
        for name, field in cls.model_fields.items():
            if get_origin(field.annotation) is Literal and isinstance(fields.get(name), str):
                choices = {str(choice).lower(): choice for choice in get_args(field.annotation)}
                fields[name] = choices.get(fields[name].strip().lower(), fields[name])
        return fields

"""The types that profile sections are made of."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer

from einkpipe.units import millimetres

# Written with a unit, held in millimetres.
Length = Annotated[float, BeforeValidator(millimetres), PlainSerializer(lambda mm: f"{mm:g}mm")]


class Section(BaseModel):
    """Frozen and strict. A field's docstring becomes its entry in the schema and the manual."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True
    )

"""Settings of the `ascii` and `mosaic` methods."""

from einkpipe.profiles.fields import Section


class TileOptions(Section):
    pass

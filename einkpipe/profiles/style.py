"""Settings of the `style` method."""

from einkpipe.profiles.fields import Section


class StyleOptions(Section):
    pass

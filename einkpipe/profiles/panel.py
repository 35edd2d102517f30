"""Settings of a panel that is driven over serial."""

from einkpipe.profiles.fields import Section


class Panel(Section):
    pass

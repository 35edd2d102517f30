"""Failures that a user or a device caused. Any other exception is a bug in einkpipe."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class EinkpipeError(Exception):
    """The message names the cause and, where there is one, the cure."""

    exit_code = 2


class InputError(EinkpipeError):
    """A picture, model, path or option that cannot be used."""


class ProfileError(InputError):
    """A profile that is missing, invalid or wrong for the job."""


class DeviceError(EinkpipeError):
    """A port, board or panel that failed."""

    exit_code = 3


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, naming the nearest known word; empty if none is near."""
    nearest = get_close_matches(word, list(known), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""


@contextmanager
def needs_extra(extra: str, job: str) -> Iterator[None]:
    """Wrap the import of an optional library, to say which extra brings it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"{job} needs '{error.name}'. In the einkpipe folder, run: pip install \".[{extra}]\""
        ) from error

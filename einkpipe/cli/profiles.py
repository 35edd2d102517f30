"""`einkpipe profiles`. Each command imports what it needs, so that listing stays quick."""

import json
import re
from itertools import groupby
from pathlib import Path

import click
import yaml

from einkpipe.cli.options import override_options
from einkpipe.errors import ProfileError
from einkpipe.files import write_atomic
from einkpipe.profiles.catalogue import (
    FORMAT_VERSION,
    SUFFIXES,
    find_profile,
    is_built_in,
    list_profiles,
    user_folder,
)


@click.group(invoke_without_command=True)
@click.pass_context
def profiles(context: click.Context) -> None:
    """List, show, create and check profiles."""
    if context.invoked_subcommand:
        return
    listed = list_profiles()
    width = max(len(entry.name) for entry in listed)
    for kind, entries in groupby(listed, lambda entry: entry.kind):
        click.echo(f"{kind}:")
        for name, _, description, path in entries:
            about = description if is_built_in(path) else f"(yours) {description}"
            click.echo(f"  {name:{width}}  {about}".rstrip())
    click.echo(f"Your own profiles go in {user_folder()}", err=True)


@profiles.command()
@click.argument("name")
@override_options()
def show(name: str, overrides: dict[str, object]) -> None:
    """Print a profile with all that it inherits, as YAML."""
    from einkpipe.profiles.loading import load_profile

    fields = load_profile(name, overrides).model_dump(mode="json", by_alias=True, exclude_none=True)
    click.echo(yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=100), nl=False)


@profiles.command()
@click.argument("name")
@click.option("--extends", "--from", default="waveshare-7in5-v2", show_default=True)
def new(name: str, extends: str) -> None:
    """Start a profile of your own, and print its path.

    It goes in your profiles folder, unless NAME ends in .yaml, which makes it a path.
    """
    from einkpipe.profiles.loading import load_profile

    load_profile(extends)
    path = Path(name)
    if path.suffix.lower() not in SUFFIXES:
        if not re.fullmatch(r"\w[\w .-]{0,99}", name):
            raise ProfileError(f"'{name}' cannot be a name. Use letters, digits and hyphens.")
        path = Path(user_folder(), f"{name}.yaml")
        _refuse_taken(name)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ProfileError(f"Cannot make {path.parent}: {error.strerror}.") from error
    if path.exists():
        raise ProfileError(f"{path} exists already. Edit it, or choose another name.")
    parent = find_profile(extends)
    fields = {
        "version": FORMAT_VERSION,
        "extends": parent.stem if is_built_in(parent) else str(parent.absolute()),
        "description": f"My {parent.stem}",
    }
    hint = f"# Add what differs. `einkpipe profiles show {parent.stem}` prints every field.\n"
    write_atomic(
        path, (yaml.safe_dump(fields, sort_keys=False, allow_unicode=True) + hint).encode()
    )
    click.echo(path)


def _refuse_taken(name: str) -> None:
    try:
        taken = find_profile(name)
    except ProfileError:
        return
    raise ProfileError(f"The name '{name}' is taken, by {taken}. Choose another.")


@profiles.command()
@click.argument("files", nargs=-1, required=True)
def check(files: tuple[str, ...]) -> None:
    """Check profiles, and name the line and the cause of each fault."""
    from einkpipe.epaper.packing import planes_of
    from einkpipe.frame import nominal_palette
    from einkpipe.profiles.display import DisplayProfile
    from einkpipe.profiles.loading import load_profile

    faults = []
    for file in files:
        try:
            if isinstance(profile := load_profile(file), DisplayProfile):
                planes_of(profile, len(nominal_palette(profile)))
            click.echo(f"{file}: OK")
        except ProfileError as error:
            faults.append(str(error))
    if faults:
        raise ProfileError("\n".join(faults))


@profiles.command()
@click.option("--markdown", is_flag=True, help="Print the reference of all fields instead.")
def schema(markdown: bool) -> None:
    """Print the JSON Schema, for editors."""
    from einkpipe.profiles.schema import reference, schema_text

    click.echo((reference() if markdown else schema_text()).encode(), nl=False)


@profiles.command()
@click.argument("name")
@click.option("-o", "--output", required=True, help="The frame to show on the panel.")
def chart(name: str, output: str) -> None:
    """Make the step chart that `calibrate` reads."""
    from einkpipe.pipeline.calibrate import step_chart
    from einkpipe.profiles.loading import profile_files

    step_chart(name).save(output, inputs=profile_files(name))
    click.echo(output)


@profiles.command()
@click.argument("photograph")
def calibrate(photograph: str) -> None:
    """Print a profile's `tone` section, from a photograph of the step chart."""
    from einkpipe.pipeline.calibrate import calibrate as measure

    click.echo(f"tone:\n  measured: {json.dumps(measure(photograph))}")

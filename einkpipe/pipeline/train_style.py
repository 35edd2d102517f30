"""A before-and-after pair to a style."""

from collections.abc import Callable

from einkpipe.errors import InputError
from einkpipe.files import StrPath, check_output
from einkpipe.methods.style.model import Style
from einkpipe.picture.loading import PictureSource, load_picture
from einkpipe.training.style.learn import learn_style


def train_style(
    before: PictureSource,
    after: PictureSource,
    output: StrPath,
    *,
    seed: int = 0,
    progress: Callable[[str], object] = lambda _: None,
) -> Style:
    """Learn what turned `before` into `after`, and write it to the model file `output`.

    The model holds a grey copy of the pair, or of part of it. `progress` is told of each stage.
    """
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, and is {seed}.")
    check_output(output, (before, after))
    style = learn_style(load_picture(before), load_picture(after), seed, progress)
    style.save(output)
    return style

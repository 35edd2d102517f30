"""From a pair of pictures to a style."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from PIL import Image

from einkpipe.methods.style.imitate import shown, stretch, textured
from einkpipe.methods.style.model import Look, Search, Style, Texture, TextureFacts
from einkpipe.methods.style.network import apply_network
from einkpipe.methods.style.planes import Plane, local_mean
from einkpipe.training.style import measures
from einkpipe.training.style.network import fit_network
from einkpipe.training.style.pair import check_related, registered, richest_window

_NO_TEXTURE = 0.016  # the RMS error below which the network is enough; JPEG noise stays under it
_SMOOTHINGS = (2, 3, 5)
_CONTINUITY_CREDIT = 0.14
_BALANCES = (0.03, 0.1, 0.3, 1.0, 3.0)


def learn_style(
    before: Image.Image,
    after: Image.Image,
    seed: int = 0,
    report: Callable[[str], object] = lambda _: None,
) -> Style:
    source, target = registered(before, after)
    report("Training the network.")
    weights = fit_network(source, target, seed)
    window = richest_window(source)
    source, target = source[window], target[window]
    imitation = apply_network(weights, source)
    if _rms(target - imitation) < _NO_TEXTURE:
        return Style(weights, None)
    check_related(source, target)

    report("Studying the texture.")
    # The sum of magnitudes measures sparsity with no threshold for "nearly zero".
    needs_network = abs(target - imitation).sum() < abs(target - source).sum()
    texture = describe_texture(imitation if needs_network else source, target)
    return Style(weights if needs_network else None, tuned(texture, seed))


def describe_texture(base: Plane, after: Plane) -> Texture:
    # A style that loses fine detail, as a mosaic does, is better built on a blurred base.
    smoothing = min(_SMOOTHINGS, key=lambda cell: _rms(after - local_mean(base, cell)))
    if _rms(after - local_mean(base, smoothing)) < 0.95 * _rms(after - base):
        base = local_mean(base, smoothing)
    else:
        smoothing = 0
    marks, levels = measures.marks_of(after), measures.ink_and_paper(after)
    look: Look = "grain" if measures.carries_tone(after, marks.pitch) else "sparse"
    if levels:
        look, base = "ink", stretch(base, levels)
        after = measures.relief_of(stretch(after, levels), marks.pitch)
    facts = TextureFacts(
        look=look,
        levels=levels or (0, 1),
        smoothing=smoothing,
        gains=(1, 1) if look == "ink" else measures.gains_of(base, after - base),
        limits=measures.limits_of(base, after),
        waves=measures.waves_of(after - base),
        marks=marks,
        search=Search(balance=0.3, largest=32, keys="components"),
    )
    return Texture(facts, base, after)


def tuned(texture: Texture, seed: int) -> Texture:
    """Settle each choice of the search in turn, by imitating each half from the other."""
    truth = shown(texture.facts, texture.after)
    height, width = truth.shape
    halves = (
        [np.s_[: height // 2, :], np.s_[height // 2 :, :]]
        if height > width
        else [np.s_[:, : width // 2], np.s_[:, width // 2 :]]
    )
    scores: dict[TextureFacts, float] = {}

    def score(facts: TextureFacts) -> float:
        if facts not in scores:
            scores[facts] = 0
            for seen, unseen in (halves, halves[::-1]):
                half = Texture(_moved(facts, seen), texture.base[seen], texture.after[seen])
                made = textured(half, texture.base[unseen], seed)
                scores[facts] += measures.mismatch(shown(facts, made), truth[unseen])
        # A spectrum hardly shows a broken stroke. Ink is blended across the break; greys are not.
        credit = 0 if facts.look == "ink" else _CONTINUITY_CREDIT
        return float(scores[facts] / (facts.search.balance * facts.search.largest**0.5) ** credit)

    def best(facts: TextureFacts, field: str, values: Iterable[object]) -> TextureFacts:
        searches = (facts.search.model_copy(update={field: value}) for value in values)
        return min((facts.model_copy(update={"search": search}) for search in searches), key=score)

    room = min(truth[halves[0]].shape)
    facts = best(texture.facts, "balance", _BALANCES)
    facts = min(facts, facts.model_copy(update={"waves": ()}), key=score)
    facts = best(facts, "largest", [side for side in (16, 32, 64) if 2 * side <= room])
    facts = best(facts, "keys", ("mean-variance", "components"))
    facts = best(facts, "balance", [facts.search.balance * step for step in (1, 0.5, 2)])
    return replace(texture, facts=facts)


def _moved(facts: TextureFacts, part: tuple[slice, slice]) -> TextureFacts:
    """The same grid, seen from the corner of a part of the example."""
    top, left = (span.start or 0 for span in part)
    waves = tuple(
        (down, across, amplitude, phase + 2 * np.pi * (down * top + across * left))
        for down, across, amplitude, phase in facts.waves
    )
    return facts.model_copy(update={"waves": waves})


def _rms(difference: Plane) -> float:
    return float(np.sqrt(np.mean(difference**2)))

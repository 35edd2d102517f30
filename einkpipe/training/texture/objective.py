"""One batch, from pixels to its losses."""

from functools import cache
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from einkpipe.profiles.display import DisplayProfile
from einkpipe.profiles.loading import load_as
from einkpipe.tone import tone_table
from einkpipe.training.texture import losses
from einkpipe.training.texture.colour import planes_of, saturation_of, to_ycc
from einkpipe.training.texture.data import COLLAGE, CROP, Pixels
from einkpipe.training.texture.decoder import CellDecoder
from einkpipe.training.texture.encoder import Encoder, LadderEncoder
from einkpipe.training.texture.paper import PaperDecoder, PaperEncoder
from einkpipe.training.texture.recipe import Recipe

_COLOUR_SHIFT = 0.03


class Inputs(NamedTuple):
    tone: Tensor
    saturation: Tensor  # at half the size


class Autoencoder(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.recipe = recipe
        self.depths = sorted(set(recipe.depths))
        self.encoder: Encoder = (
            PaperEncoder(recipe.channels)
            if recipe.encoder == "paper"
            else LadderEncoder(recipe.channels, self.depths, recipe.ladder)
        )
        self.decoder = (
            CellDecoder(recipe.decoder_channels, recipe.decoder_blocks)
            if recipe.decoder == "cells"
            else PaperDecoder(recipe.decoder_channels, 2 if recipe.decoder == "paper-small" else 10)
        )

    def losses(self, rgb: Tensor, depth: int) -> dict[str, Tensor]:
        """Unweighted, by the names that the recipe gives them."""
        recipe, encoder = self.recipe, self.encoder
        curved = _crop_mask(rgb, recipe.toned)
        clean = inputs_of(rgb, depth, curved)
        noisy = inputs_of(_with_noise(rgb, recipe.input_noise), depth, curved)
        features = encoder.pre_encode(*noisy)
        frame = encoder.descend(features, noisy.tone, depth) / (2**depth - 1)
        with torch.autocast(rgb.device.type, torch.bfloat16, has_bfloat16(rgb.device)):
            restored = self.decoder(frame, torch.tensor([depth], device=rgb.device))

        # A shift of colour, not the paper's noise, which would also teach it to ignore detail.
        shift = (torch.rand_like(rgb[:1, :, :1, :1]) * 2 - 1) * _COLOUR_SHIFT
        changed = inputs_of((rgb[:1] + shift).clamp(0, 1), depth, curved[:1])
        planes = planes_of(clean.tone, saturation_of(to_ycc(rgb)))
        error = frame - clean.tone
        unasked = error - losses.guide_lines(*clean, depth) - losses.guide_edges(clean.tone, depth)
        return {
            "reconstruction": losses.reconstruction(restored, planes, CROP),
            "relative_intensity": losses.relative_intensity(frame, clean.tone),
            "continuity": losses.continuity(
                encoder.pattern(features[:1], noisy.tone[:1], depth),
                encoder.pattern(encoder.pre_encode(*changed), changed.tone, depth),
            ),
            "tone": losses.blurred_power(error, 2.0),
            "grain": losses.blurred_power(unasked, 1.0),
            "lines": losses.regular_power(unasked, CROP),
        }


def rgb_of(batch: Pixels, device: torch.device) -> Tensor:
    return torch.from_numpy(batch).to(device).permute(0, 3, 1, 2).contiguous() / 255


def inputs_of(rgb: Tensor, depth: int = 8, curved: Tensor | None = None) -> Inputs:
    """What `render` gives the encoder. Where `curved`, the tone is a panel's of that depth."""
    ycc = to_ycc(rgb)
    tone = ycc[:, :1]
    if curved is not None:
        on_panel = _panel_curve(depth).to(rgb)[(tone * 255).round().long().clamp(0, 255)]
        tone = torch.where(curved, on_panel, tone)
    return Inputs(tone, saturation_of(F.avg_pool2d(ycc, 2)))


def as_crops(collages: Tensor) -> Tensor:
    planes, side = collages.shape[1], collages.shape[2] // COLLAGE
    grid = collages.reshape(-1, planes, COLLAGE, side, COLLAGE, side).permute(0, 2, 4, 1, 3, 5)
    return grid.reshape(-1, planes, side, side)


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Where it is only emulated, it is many times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _crop_mask(rgb: Tensor, share: float) -> Tensor:
    chances = torch.rand(len(rgb), 1, COLLAGE, COLLAGE, device=rgb.device)
    return F.interpolate(chances, scale_factor=float(CROP)) < share


def _with_noise(rgb: Tensor, amount: float) -> Tensor:
    """Channels at either end of the range stay there, as paper and ink do."""
    noise = (torch.rand_like(rgb) * 2 - 1) * amount * ((rgb > 0) & (rgb < 1))
    return (rgb + noise).clamp(0, 1)


@cache
def _panel_curve(depth: int) -> Tensor:
    panel = load_as(DisplayProfile, "epaper", {"depth": depth})
    return torch.from_numpy(np.array(tone_table(panel)))

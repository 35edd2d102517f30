"""The training loop: seeded, resumable, on one process or under `torchrun`."""

import io
import os
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
import torch.distributed as distributed
from torch import Tensor, nn

from einkpipe.errors import InputError
from einkpipe.files import write_atomic
from einkpipe.training.texture.colour import planes_of_inputs
from einkpipe.training.texture.data import Pixels, collages
from einkpipe.training.texture.hatch import HatchExit
from einkpipe.training.texture.objective import Autoencoder, as_crops, inputs_of, rgb_of
from einkpipe.training.texture.recipe import Recipe

CHECKPOINT_SECONDS = 60
_CHECKPOINT_VERSION = 1

# Called with the steps done, the steps in all and the last loss.
Progress = Callable[[int, int, float], None]


@contextmanager
def joined(device_name: str | None) -> Iterator[torch.device]:
    """This process's device, within the group that `torchrun` started, if it started one."""
    on_gpu = torch.cuda.is_available() if device_name is None else device_name == "cuda"
    if on_gpu and not torch.cuda.is_available():
        raise InputError("This torch finds no CUDA device. Train with --device cpu.")
    device = torch.device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if on_gpu else "cpu")
    if not distributed.is_torchelastic_launched():
        yield device
        return
    if on_gpu:
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if on_gpu else "gloo")
    try:
        yield device
        # One that exits straight after a reduction can abort, and torchrun then stops the leader.
        distributed.barrier()
    finally:
        distributed.destroy_process_group()


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


class Trainer:
    def __init__(self, recipe: Recipe, device: torch.device, progress: Progress | None) -> None:
        self.recipe, self.device, self.progress = recipe, device, progress
        torch.manual_seed(recipe.seed)
        self.network = Autoencoder(recipe).to(device)
        self.optimisers = _optimisers(self.network)
        self.step = 0

    def fit_autoencoder(self, pictures: list[Pixels], checkpoint: Path) -> None:
        recipe, saved_at = self.recipe, time.monotonic()
        weights = {"reconstruction": 1.0} | recipe.losses.model_dump()
        while self.step < recipe.steps:
            depth = recipe.depths[self.step % len(recipe.depths)]
            parts = self.network.losses(self._batch(pictures, self.step), depth)
            loss = torch.stack([weights[name] * part for name, part in parts.items()]).sum()
            # Deeper exits have smaller losses, and should have as much say in the shared layers.
            self._learn(loss * depth**0.5, self.optimisers, self.step / recipe.steps)
            self.step += 1
            self._report(self.step, loss)
            if self.step == recipe.steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                self._save(checkpoint)
                saved_at = time.monotonic()

    def fit_hatch(self, pictures: list[Pixels]) -> HatchExit:
        """The cutter exit, on the finished pre-encoder. It is too quick to need checkpoints."""
        recipe, encoder = self.recipe, self.network.encoder
        torch.manual_seed(recipe.seed)
        hatch = HatchExit(encoder.channels).to(self.device)
        optimisers = _optimisers(hatch)
        for step in range(recipe.hatch_steps):
            inputs = inputs_of(self._batch(pictures, recipe.steps + step))
            with torch.no_grad():
                features = encoder.cell_features(encoder.pre_encode(*inputs))
            loss = hatch.loss(as_crops(features), as_crops(planes_of_inputs(*inputs)))
            self._learn(loss, optimisers, step / recipe.hatch_steps)
            self._report(recipe.steps + step + 1, loss)
        return hatch

    def resume(self, checkpoint: Path) -> None:
        try:
            state = torch.load(checkpoint, self.device, weights_only=True)
            if state["version"] != _CHECKPOINT_VERSION:
                raise InputError(f"{checkpoint} comes from a newer einkpipe.")
            self.network.load_state_dict(state["network"])
            for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
                optimiser.load_state_dict(saved)
            self.step = int(state["step"])
        except FileNotFoundError as error:
            raise InputError(f"There is nothing to resume: {checkpoint} is missing.") from error
        except (
            pickle.UnpicklingError,
            EOFError,
            LookupError,
            OSError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as error:
            raise InputError(
                f"{checkpoint} is damaged, or its networks are not those of this recipe."
            ) from error

    def _report(self, done: int, loss: Tensor) -> None:
        if self.progress:
            self.progress(done, self.recipe.steps + self.recipe.hatch_steps, loss.item())

    def _save(self, checkpoint: Path) -> None:
        if rank() == 0:
            state = {
                "version": _CHECKPOINT_VERSION,
                "step": self.step,
                "network": self.network.state_dict(),
                "optimisers": [optimiser.state_dict() for optimiser in self.optimisers],
            }
            torch.save(state, packed := io.BytesIO())
            write_atomic(checkpoint, packed.getvalue())

    def _batch(self, pictures: list[Pixels], step: int) -> Tensor:
        """Seeded by the step, so that a resumed run is the run that was interrupted."""
        rng = np.random.default_rng([self.recipe.seed, step, rank()])
        torch.manual_seed(int(rng.integers(2**32)))
        return rgb_of(collages(pictures, self.recipe, rng), self.device)

    def _learn(
        self, loss: Tensor, optimisers: Sequence[torch.optim.Optimizer], done: float
    ) -> None:
        torch.autograd.backward(loss * 1000)  # keeps gradients well above Adam's epsilon
        groups = [group for optimiser in optimisers for group in optimiser.param_groups]
        learning = [each for group in groups for each in group["params"] if each.grad is not None]
        if distributed.is_initialized():
            for parameter in learning:
                distributed.all_reduce(parameter.grad)
                parameter.grad /= distributed.get_world_size()
        if not nn.utils.clip_grad_norm_(learning, 10.0).isfinite():
            raise InputError("Training diverged. Lower the recipe's learning_rate.")
        for group in groups:
            group["lr"] = self.recipe.learning_rate * min(0.05 + done * 100, 1, (1 - done) / 0.7)
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the hidden layers, where it learns faster; Adam for the rest."""
    named = list(network.named_parameters())
    matrices = [parameter for name, parameter in named if name.endswith(".matrix")]
    others = [parameter for name, parameter in named if not name.endswith(".matrix")]
    adam = torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)
    if not matrices:
        return [adam]
    return [adam, torch.optim.Muon(matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw")]

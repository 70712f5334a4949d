"""The one adversarial loop, on accelerate."""

import copy
import math
import time
from pathlib import Path
from typing import Generic

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import send_to_device
from torch import Tensor
from torch.utils.data import DataLoader

from engine.networks.weights import best_device, save_generator
from engine.progress import Progress, unwatched
from engine.training.checkpoints import Stateful, load_checkpoint, save_checkpoint
from engine.training.game import Batch, Game
from engine.training.journal import Journal
from engine.training.recipes import Recipe

SECONDS_BETWEEN_SAVES = 120


def best_precision() -> str:
    """Half precision only where the hardware has it: emulated, it is slower than fp32."""
    if torch.cuda.is_available():
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    on_cpu = not torch.backends.mps.is_available()
    return "bf16" if on_cpu and torch.cpu._is_avx512_bf16_supported() else "no"


def rate_factor(step: int, recipe: Recipe) -> float:
    """A short ramp, level until half way, then straight down to zero."""
    return min((step + 1) / 50, 1, 2 * (1 - step / recipe.steps))


class Trainer(Generic[Batch]):
    """Trains `game` in `folder`, going on from the checkpoint there if it has one."""

    def __init__(self, game: Game[Batch], recipe: Recipe, folder: Path) -> None:
        self.game, self.recipe, self.folder = game, recipe, folder
        # Two forward passes precede one backward, so batch norm's buffers must stay in place.
        sharing = DistributedDataParallelKwargs(broadcast_buffers=False)
        self.accelerator = Accelerator(
            cpu=best_device().type == "cpu",
            mixed_precision=best_precision(),
            kwargs_handlers=[sharing],
        )
        for network in (game.generator, game.discriminator):
            network.to(self.accelerator.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average = copy.deepcopy(game.generator).requires_grad_(False).eval()
        self.generator, self.discriminator, *self.optimisers = self.accelerator.prepare(
            game.generator, game.discriminator, *game.optimisers()
        )
        self.parts: dict[str, Stateful] = {
            "generator": game.generator,
            "discriminator": game.discriminator,
            "average": self.average,
            "generator_optimiser": self.optimisers[0],
            "discriminator_optimiser": self.optimisers[1],
        }
        if self.accelerator.scaler is not None:
            self.parts["scaler"] = self.accelerator.scaler
        self.checkpoint = folder / "checkpoint.pt"
        self.weights = folder / "generator.safetensors"
        self.step = load_checkpoint(self.checkpoint, self.parts) if self.checkpoint.exists() else 0
        self.journal = Journal(folder, self.step)

    def run(self, minutes: float = math.inf, progress: Progress = unwatched) -> None:
        """Train until the recipe's last step or for `minutes`, whichever comes first."""
        accelerator = self.accelerator
        share = accelerator.num_processes
        numbers = range(
            self.step * share + accelerator.process_index, self.recipe.steps * share, share
        )
        workers = 0 if accelerator.device.type == "cpu" else torch.get_num_threads()
        loader = DataLoader(
            self.game.batches, batch_size=None, sampler=numbers, num_workers=workers
        )
        started = saved = time.monotonic()
        for batch in loader:
            losses = self._take_step(send_to_device(batch, accelerator.device))
            self.journal.record(self.step, losses)
            progress(self.step / self.recipe.steps)
            now = time.monotonic()
            out_of_time = torch.tensor(
                float(now - started > minutes * 60), device=accelerator.device
            )
            if accelerator.reduce(out_of_time):
                break
            if now - saved > SECONDS_BETWEEN_SAVES:
                self._save()
                saved = now
        self._save()

    def _take_step(self, batch: Batch) -> dict[str, float]:
        torch.manual_seed(hash((self.recipe.seed, self.step, self.accelerator.process_index)))
        with self.accelerator.autocast():
            attempt = self.game.attempt(self.generator, batch)
        losses, opposing = dict(attempt.losses), {}
        if self.step >= self.recipe.warm_up:
            self.game.discriminator.requires_grad_(True)
            opposing["discriminator"] = self.game.discriminator_loss(self.discriminator, attempt)
            self._descend(self.optimisers[1], self.recipe.discriminator_learning_rate, opposing)
            self.game.discriminator.requires_grad_(False)
            with self.accelerator.autocast():
                losses |= self.game.judged_losses(self.game.discriminator, attempt)
        self._descend(self.optimisers[0], self.recipe.learning_rate, losses)
        self.step += 1
        self._update_average()
        return {name: loss.item() for name, loss in (losses | opposing).items()}

    def _descend(
        self, optimiser: torch.optim.Optimizer, rate: float, losses: dict[str, Tensor]
    ) -> None:
        for group in optimiser.param_groups:
            group["lr"] = rate * rate_factor(self.step, self.recipe)
        self.accelerator.backward(sum(losses.values()))
        optimiser.step()
        optimiser.zero_grad()

    def _update_average(self) -> None:
        decay = min(self.recipe.averaging, self.step / (self.step + 9))
        latest = self.game.generator.state_dict()
        for name, average in self.average.state_dict().items():
            if average.is_floating_point():
                average.lerp_(latest[name], 1 - decay)

    def _save(self) -> None:
        if not self.accelerator.is_main_process:
            return
        batch = send_to_device(self.game.batches[0], self.accelerator.device)
        self.journal.write(self.step, self.game.samples(self.average, batch))
        save_checkpoint(self.checkpoint, self.parts, self.step)
        save_generator(self.average, self.recipe.architecture, self.recipe.channels, self.weights)

"""The one adversarial loop, on accelerate."""

import copy
import math
import time
from collections import Counter
from pathlib import Path
from typing import Generic, NamedTuple

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import send_to_device
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.optim import Adam, Optimizer, RMSprop
from torch.utils.data import DataLoader

from engine.networks.devices import best_device, gpu_memory
from engine.networks.weights import build, save_generator
from engine.progress import Progress, unwatched
from engine.training.checkpoints import Stateful, load_checkpoint, save_checkpoint
from engine.training.game import AdversarialGame, Batch, Game
from engine.training.journal import Journal
from engine.training.muon import Muon
from engine.training.recipes import OptimiserName, Recipe

SECONDS_BETWEEN_SAVES = 120


def best_precision() -> str:
    """Half precision only where the hardware has it: emulated, it is slower than fp32."""
    device = best_device().type
    if device == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if device == "cpu" and torch.cpu._is_avx512_bf16_supported() else "no"


def rate_factor(step: int, recipe: Recipe) -> float:
    """A short ramp, level until half way, then straight down to zero."""
    if recipe.level_rate:
        return 1
    return min((step + 1) / 50, 1, 2 * (1 - step / recipe.steps))


def optimiser_for(network: nn.Module, name: OptimiserName) -> Optimizer:
    """The loop sets the learning rate at each step."""
    if name == "adam":
        return Adam(network.parameters(), betas=(0.5, 0.999))
    return Muon(network.parameters()) if name == "muon" else RMSprop(network.parameters())


class Player(NamedTuple):
    network: nn.Module
    shared: nn.Module  # the same, wrapped to average its gradients across processes
    optimiser: Optimizer
    rate: float


class Trainer(Generic[Batch]):
    """Trains `game` in `folder`, going on from the checkpoint there if it has one.

    `start` is a weights file of the recipe's layout, in place of random weights.
    """

    def __init__(
        self, game: Game[Batch], recipe: Recipe, folder: Path, start: Path | None = None
    ) -> None:
        self.game, self.recipe, self.folder = game, recipe, folder
        # Two forward passes precede one backward, so batch norm's buffers must stay in place.
        sharing = DistributedDataParallelKwargs(broadcast_buffers=False)
        self.accelerator = Accelerator(
            cpu=best_device().type == "cpu",
            mixed_precision=best_precision(),
            kwargs_handlers=[sharing],
        )
        torch.manual_seed(recipe.seed)
        generator = build(recipe.generator)
        if start:
            generator.load_state_dict(load_file(start))
        self.generator = self._player(generator, recipe.optimiser, recipe.learning_rate)
        self.average = copy.deepcopy(generator).requires_grad_(False).eval()
        self.parts: dict[str, Stateful] = {
            "generator": generator,
            "generator_optimiser": self.generator.optimiser,
            "average": self.average,
        }
        if isinstance(game, AdversarialGame):
            self.discriminator = self._player(
                game.new_discriminator(),
                recipe.discriminator_optimiser,
                recipe.discriminator_learning_rate,
            )
            self.parts["discriminator"] = self.discriminator.network
            self.parts["discriminator_optimiser"] = self.discriminator.optimiser
        if self.accelerator.scaler is not None:
            self.parts["scaler"] = self.accelerator.scaler
        self.checkpoint = folder / "checkpoint.pt"
        self.weights = folder / "generator.safetensors"
        self.step = (
            load_checkpoint(self.checkpoint, self.parts, recipe.variant)
            if self.checkpoint.exists()
            else 0
        )
        self.journal = Journal(folder, self.step)

    @gpu_memory("Lower --batch and run it again, to resume")
    def run(self, minutes: float = math.inf, progress: Progress = unwatched) -> None:
        """Train until the recipe's last step or for `minutes`, whichever comes first."""
        if self.step >= self.recipe.steps and self.weights.exists():
            return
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

    @torch.no_grad()
    def held_out_losses(self, samples: int) -> dict[str, float]:
        """The averaged generator's losses, on sources that it has not been trained on."""
        totals: Counter[str] = Counter()
        batches = math.ceil(samples / self.recipe.batch_size)
        for number in range(batches):
            batch = send_to_device(self.game.held_out[number], self.accelerator.device)
            losses = self.game.attempt(self.average, batch).losses
            totals.update({name: loss.item() / batches for name, loss in losses.items()})
        return dict(totals)

    def _player(self, network: nn.Module, optimiser: OptimiserName, rate: float) -> Player:
        network.to(self.accelerator.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        shared, prepared = self.accelerator.prepare(network, optimiser_for(network, optimiser))
        return Player(network, shared, prepared, rate)

    def _take_step(self, batch: Batch) -> dict[str, float]:
        game = self.game
        torch.manual_seed(hash((self.recipe.seed, self.step, self.accelerator.process_index)))
        with self.accelerator.autocast():
            attempt = game.attempt(self.generator.shared, batch)
        losses, opposing = dict(attempt.losses), {}
        if isinstance(game, AdversarialGame) and self.step >= self.recipe.warm_up:
            judge = self.discriminator
            judge.network.requires_grad_(True)
            opposing["discriminator"] = game.discriminator_loss(judge.shared, attempt)
            self._descend(judge, opposing)
            judge.network.requires_grad_(False)
            with self.accelerator.autocast():
                losses |= game.judged_losses(judge.network, attempt)
        self._descend(self.generator, losses)
        self.step += 1
        self._update_average()
        return {name: loss.item() for name, loss in (losses | opposing).items()}

    def _descend(self, player: Player, losses: dict[str, Tensor]) -> None:
        for group in player.optimiser.param_groups:
            group["lr"] = player.rate * rate_factor(self.step, self.recipe)
        self.accelerator.backward(sum(losses.values()))
        player.optimiser.step()
        player.optimiser.zero_grad()

    def _update_average(self) -> None:
        decay = min(self.recipe.averaging, self.step / (self.step + 9))
        latest = self.generator.network.state_dict()
        for name, average in self.average.state_dict().items():
            if average.is_floating_point():
                average.lerp_(latest[name], 1 - decay)

    def _save(self) -> None:
        if not self.accelerator.is_main_process:
            return
        batch = send_to_device(self.game.held_out[0], self.accelerator.device)
        self.journal.write(self.step, self.game.samples(self.average, batch))
        save_checkpoint(self.checkpoint, self.parts, self.recipe.variant, self.step)
        save_generator(self.average, self.recipe.generator, self.weights)

"""One generator in training, with its adversary and its folder, on accelerate."""

import copy
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import send_to_device
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.optim import Adam, Optimizer, RMSprop
from torch.optim.swa_utils import get_ema_multi_avg_fn

from engine.networks import hub
from engine.networks.devices import best_device
from engine.networks.weights import build, save_generator
from engine.training.adversary import Adversary, Verdict, feature_matching
from engine.training.checkpoints import Stateful, load_checkpoint, save_checkpoint
from engine.training.game import Attempt, Batch, Game
from engine.training.journal import HELD_OUT, Journal
from engine.training.launching import GraphLauncher, Launcher
from engine.training.muon import Muon
from engine.training.recipes import OptimiserName, Recipe

CHECKPOINT, WEIGHTS = "checkpoint.pt", hub.FILE


def best_precision() -> str:
    """Half precision only where the hardware has it: emulated, it is slower than fp32."""
    device = best_device().type
    if device == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if device == "cpu" and torch.cpu._is_avx512_bf16_supported() else "no"


def optimiser_for(network: nn.Module, name: OptimiserName, device: torch.device) -> Optimizer:
    """Its learning rate is a tensor, so that it can change under a CUDA graph."""
    parameters, on_cuda = network.parameters(), device.type == "cuda"
    rate = torch.zeros((), device=device if on_cuda else "cpu")
    if name == "muon":
        return Muon(parameters, rate)
    if name == "adam":
        return Adam(parameters, rate, (0.5, 0.999), capturable=on_cuda, fused=on_cuda or None)
    return RMSprop(parameters, rate, capturable=on_cuda)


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
        # Two forward passes may precede one backward, so batch norm's buffers must stay in place.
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
        self.players = {"generator": self.generator}
        if recipe.weights.adversarial:
            self.adversary = Adversary(recipe)
            self.players["discriminator"] = self._player(
                self.adversary, recipe.discriminator_optimiser, recipe.discriminator_learning_rate
            )
        self.average = copy.deepcopy(generator).requires_grad_(False).eval()
        self.parts: dict[str, Stateful] = {"average": self.average}
        for name, player in self.players.items():
            self.parts |= {name: player.network, f"{name}_optimiser": player.optimiser}
        if self.accelerator.scaler is not None:
            self.parts["scaler"] = self.accelerator.scaler
        self.checkpoint, self.weights = folder / CHECKPOINT, folder / WEIGHTS
        self.step = (
            load_checkpoint(self.checkpoint, self.parts, recipe.variant)
            if self.checkpoint.exists()
            else 0
        )
        self.journal = Journal(folder, self.step)
        self._averaged, self._latest = map(_float_state, (self.average, generator))
        self._opposed = self._is_opposed(self.step)
        self._launcher = self._new_launcher()

    def begin_step(self, batch: Batch, position: float) -> None:
        """`position` is the place in the recipe's schedule, in steps. A GPU goes on working."""
        torch.manual_seed(hash((self.recipe.seed, self.step, self.accelerator.process_index)))
        # A short ramp, level until half way, then straight down to zero.
        factor = min((self.step + 1) / 50, 1, 2 * (1 - position / self.recipe.steps))
        for player in self.players.values():
            for group in player.optimiser.param_groups:
                group["lr"].fill_(player.rate * (1 if self.recipe.level_rate else factor))
        if self._opposed != self._is_opposed(position):
            self._opposed = not self._opposed
            self._launcher = self._new_launcher()
        self._launcher.launch(batch)

    def end_step(self, with_held_out: bool) -> None:
        losses = self._launcher.collect()
        self.step += 1
        decay = min(self.recipe.averaging, self.step / (self.step + 9))
        get_ema_multi_avg_fn(decay)(self._averaged, self._latest, None)
        if with_held_out:
            scores = self.held_out_scores(batches=4)
            losses |= {HELD_OUT + name: score for name, score in scores.items()}
        self.journal.record(self.step, losses)

    @torch.no_grad()
    def held_out_scores(self, batches: int = 16) -> dict[str, float]:
        """The averaged generator's pixel losses, and how often each discriminator is right."""
        totals: Counter[str] = Counter()
        torch.manual_seed(0)  # every check judges the same parts of them
        for number in range(batches):
            attempt = self.game.attempt(self.average, self._held_out(number))
            scores = self.weighted(attempt.losses)
            if self._opposed:
                verdicts = self.adversary(attempt.real, attempt.fake, attempt.hole)
                scores |= {f"{name}_accuracy": v.accuracy() for name, v in verdicts.items()}
            totals.update({name: score.item() / batches for name, score in scores.items()})
        return dict(totals)

    def judged_losses(self, attempt: Attempt) -> dict[str, Tensor]:
        """The generator's losses that begin after the warm-up."""
        verdicts = self.adversary(attempt.real, attempt.fake, attempt.hole)
        fooling = {name: verdict.generator_loss() for name, verdict in verdicts.items()}
        losses = {"adversarial": self.adversary.combined(fooling)}
        if self.recipe.weights.feature_matching:
            losses["feature_matching"] = feature_matching(verdicts)
        return losses | self.game.perceptual_losses(attempt)

    def weighted(self, losses: dict[str, Tensor]) -> dict[str, Tensor]:
        weights = vars(self.recipe.weights)
        return {name: weights[name] * loss for name, loss in losses.items() if weights[name]}

    def save(self) -> None:
        if not self.accelerator.is_main_process:
            return
        save_checkpoint(self.checkpoint, self.parts, self.recipe.variant, self.step)
        save_generator(self.average, self.recipe.generator, self.weights)
        self.journal.write(self.step, self.game.samples(self.average, self._held_out(0)))

    def _held_out(self, number: int) -> Batch:
        return send_to_device(self.game.held_out[number], self.accelerator.device)

    def _player(self, network: nn.Module, optimiser: OptimiserName, rate: float) -> Player:
        device = self.accelerator.device
        network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        prepared = self.accelerator.prepare(network, optimiser_for(network, optimiser, device))
        return Player(network, prepared[0], prepared[1], rate)

    def _is_opposed(self, position: float) -> bool:
        recipe = self.recipe
        polishing = recipe.polish_share and position >= recipe.steps * (1 - recipe.polish_share)
        return "discriminator" in self.players and position >= recipe.warm_up and not polishing

    def _new_launcher(self) -> Launcher:
        """A graph can hold neither fp16's loss scaling nor an exchange between processes."""
        machine = self.accelerator
        alone = machine.scaler is None and machine.num_processes == 1
        kind = GraphLauncher if machine.device.type == "cuda" and alone else Launcher
        return kind(partial(self._take_step, opposed=self._opposed))

    def _take_step(self, batch: Batch, opposed: bool) -> dict[str, Tensor]:
        with self.accelerator.autocast():
            attempt = self.game.attempt(self.generator.shared, batch)
        losses, opposing = attempt.losses, {}
        if opposed:
            opposing = self._train_adversary(attempt)
            with self.accelerator.autocast():
                losses = losses | self.judged_losses(attempt)
        losses = self.weighted(losses)
        self._descend(self.generator, torch.stack([*losses.values()]).sum())
        return {name: loss.detach().float() for name, loss in (losses | opposing).items()}

    def _train_adversary(self, attempt: Attempt) -> dict[str, Tensor]:
        player = self.players["discriminator"]
        self.adversary.requires_grad_(True)
        verdicts: dict[str, Verdict] = player.shared(
            attempt.real, attempt.fake.detach(), attempt.hole
        )
        losses = {name: verdict.discriminator_loss() for name, verdict in verdicts.items()}
        self._descend(player, self.adversary.combined(losses))
        self.adversary.requires_grad_(False)
        return {f"{name}_discriminator": loss for name, loss in losses.items()}

    def _descend(self, player: Player, loss: Tensor) -> None:
        self.accelerator.backward(loss)
        player.optimiser.step()
        player.optimiser.zero_grad()


def _float_state(network: nn.Module) -> list[Tensor]:
    return [each for each in network.state_dict().values() if each.is_floating_point()]

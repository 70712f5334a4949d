"""One generator in training, with its adversary and its folder, on accelerate."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import send_to_device
from safetensors.torch import load_file
from timm.utils.model_ema import ModelEmaV3
from torch import Tensor, nn
from torch.optim import Adam, Optimizer, RMSprop

from engine.errors import InputError
from engine.networks import hub
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.devices import best_device
from engine.networks.weights import build, save_generator
from engine.training.adversary import Adversary, DiscriminatorOutput, feature_matching
from engine.training.checkpoints import Checkpoint, Stateful, read_checkpoint, save_checkpoint
from engine.training.journal import HELD_OUT, Journal
from engine.training.launching import GraphLauncher, Launcher
from engine.training.muon import Muon
from engine.training.objective import Batch, GeneratorOutput, Objective
from engine.training.recipes import OptimiserName, Recipe

CHECKPOINT, WEIGHTS = "checkpoint.pt", hub.FILE
RAMP_STEPS = 50


def best_precision(device: str) -> str:
    """Half precision only where the hardware has it: emulated, it is slower than fp32."""
    if device == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if device == "cpu" and torch.cpu._is_avx512_bf16_supported() else "no"


def accelerator_on(device: torch.device) -> Accelerator:
    """accelerate keeps one device for the whole process, so a run that names another is refused."""
    refusal = InputError(
        f"This process cannot train on {device}; start another, "
        "and choose among cards with CUDA_VISIBLE_DEVICES."
    )
    # Two forward passes may precede one backward, so batch norm's buffers must stay in place.
    sharing = DistributedDataParallelKwargs(broadcast_buffers=False)
    try:
        accelerator = Accelerator(
            cpu=device.type == "cpu",
            mixed_precision=best_precision(device.type),
            kwargs_handlers=[sharing],
        )
    except ValueError as error:
        raise refusal from error
    taken = accelerator.device
    if taken.type != device.type or device.index not in (None, taken.index or 0):
        raise refusal
    return accelerator


def optimiser_for(network: nn.Module, name: OptimiserName, device: torch.device) -> Optimizer:
    """Its learning rate is a tensor, so that it can change under a CUDA graph."""
    parameters, on_cuda = network.parameters(), device.type == "cuda"
    rate = torch.zeros((), device=device if on_cuda else "cpu")
    if name == "muon":
        return Muon(parameters, rate)
    if name == "adam":
        return Adam(parameters, rate, (0.5, 0.999), capturable=on_cuda, fused=on_cuda or None)
    return RMSprop(parameters, rate, capturable=on_cuda)


def rate_factor(recipe: Recipe, step: int, position: float) -> float:
    """The share of the learning rate: a short ramp, level until half way, then down to zero.

    The ramp counts steps, but `position` may follow the clock, which torch's schedulers cannot.
    """
    if recipe.level_rate:
        return 1
    return min((step + 1) / RAMP_STEPS, 1, 2 * (1 - position / recipe.steps))


class Learner(NamedTuple):
    """A network in training, with its optimiser and full learning rate."""

    network: nn.Module
    shared: nn.Module  # the same, wrapped to average its gradients across processes
    optimiser: Optimizer
    rate: float


class Trainer(Generic[Batch]):
    """Trains `objective` in `folder`, going on from the checkpoint there if it has one.

    `start` is a weights file of the recipe's layout, in place of random weights.
    `saved` is the folder's checkpoint, if it has been read already.
    """

    def __init__(
        self,
        objective: Objective[Batch],
        recipe: Recipe,
        folder: Path,
        start: Path | None = None,
        compute: Compute = DEFAULT_COMPUTE,
        saved: Checkpoint | None = None,
    ) -> None:
        self.objective, self.recipe, self.folder = objective, recipe, folder
        self.compute = compute
        self.accelerator = accelerator_on(best_device(compute))
        torch.manual_seed(recipe.seed)
        generator = build(recipe.generator)
        if start:
            generator.load_state_dict(load_file(start))
        self.generator = self._learner(generator, recipe.optimiser, recipe.learning_rate)
        self.learners = {"generator": self.generator}
        if recipe.weights.adversarial:
            self.adversary = Adversary(recipe)
            self.learners["discriminator"] = self._learner(
                self.adversary, recipe.discriminator_optimiser, recipe.discriminator_learning_rate
            )
        # The decay is step / (step + 9), until that reaches the recipe's.
        self._averaging = ModelEmaV3(
            generator, recipe.averaging, use_warmup=True, warmup_gamma=9, warmup_power=1
        )
        self.average: nn.Module = self._averaging.module.requires_grad_(False)
        self.parts: dict[str, Stateful] = {"average": self.average}
        for name, learner in self.learners.items():
            self.parts |= {name: learner.network, f"{name}_optimiser": learner.optimiser}
        if self.accelerator.scaler is not None:
            self.parts["scaler"] = self.accelerator.scaler
        self.checkpoint, self.weights = folder / CHECKPOINT, folder / WEIGHTS
        if saved := saved or read_checkpoint(self.checkpoint):
            saved.restore(self.parts, recipe.variant)
        self.step = saved.step if saved else 0
        self.journal = Journal(folder, self.step)
        self._opposed = self._is_opposed(self.step)
        self._launcher = self._new_launcher()

    def begin_step(self, batch: Batch, position: float) -> None:
        """Start a step, without waiting for a GPU. `position` is its place in the schedule."""
        torch.manual_seed(hash((self.recipe.seed, self.step, self.accelerator.process_index)))
        factor = rate_factor(self.recipe, self.step, position)
        for learner in self.learners.values():
            for group in learner.optimiser.param_groups:
                group["lr"].fill_(learner.rate * factor)
        if self._opposed != self._is_opposed(position):
            self._opposed = not self._opposed
            self._launcher = self._new_launcher()
        self._launcher.launch(batch)

    def end_step(self, with_held_out: bool) -> None:
        """Wait for the step, then update the average and the journal."""
        losses = self._launcher.collect()
        self.step += 1
        self._averaging.update(self.generator.network, self.step + 1)  # timm takes one off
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
            output = self.objective.generate(self.average, self._held_out(number))
            scores = self.weighted(output.losses)
            if self._opposed:
                verdicts = self.adversary(output.real, output.fake, output.hole)
                scores |= {f"{name}_accuracy": v.accuracy() for name, v in verdicts.items()}
            totals.update({name: score.item() / batches for name, score in scores.items()})
        return dict(totals)

    def judged_losses(self, output: GeneratorOutput) -> dict[str, Tensor]:
        """The generator's losses that begin after the warm-up."""
        verdicts = self.adversary(output.real, output.fake, output.hole)
        fooling = {name: verdict.generator_loss() for name, verdict in verdicts.items()}
        losses = {"adversarial": self.adversary.combined(fooling)}
        if self.recipe.weights.feature_matching:
            losses["feature_matching"] = feature_matching(verdicts)
        return losses | self.objective.perceptual_losses(output)

    def weighted(self, losses: dict[str, Tensor]) -> dict[str, Tensor]:
        """The losses times the recipe's weights, less those that have none."""
        weights = vars(self.recipe.weights)
        return {name: weights[name] * loss for name, loss in losses.items() if weights[name]}

    def save(self) -> None:
        """Write the checkpoint, the averaged weights and the journal."""
        if not self.accelerator.is_main_process:
            return
        save_checkpoint(self.checkpoint, self.parts, self.recipe.variant, self.step)
        save_generator(self.average, self.recipe.generator, self.weights)
        self.journal.write(self.step, self.objective.samples(self.average, self._held_out(0)))

    def _held_out(self, number: int) -> Batch:
        return send_to_device(self.objective.held_out[number], self.accelerator.device)

    def _learner(self, network: nn.Module, optimiser: OptimiserName, rate: float) -> Learner:
        device = self.accelerator.device
        network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        prepared = self.accelerator.prepare(network, optimiser_for(network, optimiser, device))
        return Learner(network, prepared[0], prepared[1], rate)

    def _is_opposed(self, position: float) -> bool:
        recipe = self.recipe
        polishing = recipe.polish_share and position >= recipe.steps * (1 - recipe.polish_share)
        return "discriminator" in self.learners and position >= recipe.warm_up and not polishing

    def _new_launcher(self) -> Launcher:
        """A graph can hold neither fp16's loss scaling nor an exchange between processes."""
        machine = self.accelerator
        alone = machine.scaler is None and machine.num_processes == 1
        kind = GraphLauncher if machine.device.type == "cuda" and alone else Launcher
        return kind(partial(self._take_step, opposed=self._opposed))

    def _take_step(self, batch: Batch, opposed: bool) -> dict[str, Tensor]:
        with self.accelerator.autocast():
            output = self.objective.generate(self.generator.shared, batch)
        losses, opposing = output.losses, {}
        if opposed:
            opposing = self._train_adversary(output)
            with self.accelerator.autocast():
                losses = losses | self.judged_losses(output)
        losses = self.weighted(losses)
        self._descend(self.generator, torch.stack([*losses.values()]).sum())
        return {name: loss.detach().float() for name, loss in (losses | opposing).items()}

    def _train_adversary(self, output: GeneratorOutput) -> dict[str, Tensor]:
        learner = self.learners["discriminator"]
        self.adversary.requires_grad_(True)
        verdicts: dict[str, DiscriminatorOutput] = learner.shared(
            output.real, output.fake.detach(), output.hole
        )
        losses = {name: verdict.discriminator_loss() for name, verdict in verdicts.items()}
        self._descend(learner, self.adversary.combined(losses))
        self.adversary.requires_grad_(False)
        return {f"{name}_discriminator": loss for name, loss in losses.items()}

    def _descend(self, learner: Learner, loss: Tensor) -> None:
        self.accelerator.backward(loss)
        learner.optimiser.step()
        learner.optimiser.zero_grad()

"""Run by torchrun for test_processes.py. Each name after the pack is a run; `killed` dies once."""

import os
import signal
import sys
from dataclasses import replace
from pathlib import Path

import torch

from engine.networks.blueprints import Blueprint
from engine.training import loop
from engine.training.recipes import RECIPES
from engine.training.runs import packed, trainer_for

generator = Blueprint("pix2pix", (4, 4, 4), side=32)
recipe = replace(
    RECIPES["temples"],
    generator=generator,
    crop=32,
    batch_size=2,
    steps=6,
    warm_up=0,
    discriminator_width=2,
)
loop.SECONDS_BETWEEN_SAVES = 0

for folder in map(Path, sys.argv[2:]):
    trainer = trainer_for(recipe, packed(recipe, Path(sys.argv[1]), folder), folder)
    first = trainer.step

    def die_half_way(done, doomed=folder.name == "killed" and not first):
        if doomed and done > 0.6:
            os.kill(os.getpid(), signal.SIGKILL)

    loop.run([trainer], progress=die_half_way)
    networks = trainer.generator.network, trainer.adversary
    weights = torch.cat([p.flatten() for network in networks for p in network.parameters()])
    torch.save(
        (first, weights.detach(), trainer.journal.rows[-1]), folder / f"{os.environ['RANK']}.pt"
    )
    trainer.accelerator.wait_for_everyone()

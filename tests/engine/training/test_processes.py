import os
import subprocess
import sys
from pathlib import Path

import torch

HERE = Path(__file__).parent


def test_two_processes_keep_equal_weights_and_resume_after_a_kill(renders, tmp_path):
    def torchrun(*runs):
        launch = "-m torch.distributed.run --nproc-per-node 2 --master-port 29733"
        command = [sys.executable, *launch.split(), HERE / "two_processes.py", renders, *runs]
        environment = os.environ | {"PYTHONPATH": str(HERE.parents[2]), "INTONACO_DEVICE": "cpu"}
        return subprocess.run(command, cwd=tmp_path, env=environment, timeout=200).returncode

    assert torchrun("whole", "killed") != 0
    assert torchrun("killed") == 0
    starts, weights, losses = zip(
        *(
            torch.load(tmp_path / run / f"{rank}.pt")
            for run in ("whole", "killed")
            for rank in "01"
        ),
        strict=True,
    )
    assert starts == (0, 0, 3, 3)
    assert losses[0] != losses[1]  # each process has its own batches
    assert all(torch.equal(weights[0], others) for others in weights[1:])

"""Agreement with people's ratings, as measured by the outside judge of the model card."""

import re
import subprocess
import sys
from pathlib import Path

import srsly

from .runs import ENVIRONMENT, Runner

RATED_SETS = {"summeval": "rho_per_source", "cohesentia": "rho", "ellipse": "rho"}


def judge(runner: Runner, run: str, referee: Path) -> None:
    """On the dev sets. `referee` is the folder of referee.py."""
    folder = runner.results / runner.name
    model_id = next(iter(srsly.read_json(folder / f"{run}.json")["tests"].values()))["id"]
    saved = folder / f"{run}-judged.json"
    if saved.is_file() and srsly.read_json(saved)["id"] == model_id:
        return
    sets = [referee / "sets" / f"{name}.dev.jsonl" for name in RATED_SETS]
    model = runner.folder(run) / "model-best"
    command = [sys.executable, referee / "referee.py", *sets, "--pipeline", model]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=ENVIRONMENT)
    if done.returncode:
        raise OSError(f"The referee failed for {run}: {done.stderr.strip()[-400:]}")
    figures = {
        name: float(re.findall(rf"^{name}\.dev .*\b{figure}=(\S+)", done.stdout, re.MULTILINE)[0])
        for name, figure in RATED_SETS.items()
    }
    runner.save(f"{run}-judged", {"id": model_id} | figures)

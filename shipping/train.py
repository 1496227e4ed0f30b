"""Train a config from memory. spaCy's loop reads each Doc anew, and cannot replay a batch.

python -m shipping.train configs/en_sm.cfg corpus/full training/en_sm/model-last
"""

import gc
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Annotated, Any

import torch
import typer
from spacy.cli._util import parse_config_overrides, setup_gpu
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from spacy_coherence.encoders.cross import CrossEncoder
from spacy_coherence.pipeline.bundle import Bundle
from spacy_coherence.pipeline.component import Coherence
from spacy_coherence.pipeline.learning import accumulate_gradients
from spacy_coherence.tasks.evaluation import evaluate
from spacy_coherence.training.pipelines import save_pipeline

from .batches import draw_batches
from .corpus import Passage, read_passages
from .replay import remember_reads, replay

_DEV_PASSAGES = 300
_HEAD_FACTOR = 8  # on the rate of new layers over a transformer that is fine-tuned


def train(
    bundle: Bundle, passages: Sequence[Passage], settings: Mapping[str, Any], passes: int
) -> Iterator[dict[str, torch.Tensor]]:
    """Yields each step's losses."""
    network, adam, steps = bundle.network, settings["optimizer"], settings["max_steps"]
    rate, warmup = (adam["learn_rate"][key] for key in ("initial_rate", "warmup_steps"))
    is_fine_tuned = network.encoder.has_reader and not network.frozen_encoder
    parameters, encoder = list(network.parameters()), set(network.encoder.parameters())
    groups = [
        {"params": [p for p in parameters if (p in encoder) == inside], "factor": factor}
        for inside, factor in ((True, 1), (False, _HEAD_FACTOR if is_fine_tuned else 1))
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=adam["L2"], fused=True)
    batches = draw_batches(passages, settings["batcher"]["size"], Random(settings["seed"]))
    if passes > 1 and network.frozen_encoder and isinstance(network.encoder, CrossEncoder):
        remember_reads(network.encoder)
    for step, (batch, rng) in enumerate(replay(batches, steps, passes)):
        for group in optimizer.param_groups:
            group["lr"] = group["factor"] * rate * min((step + 1) / warmup, 1 - step / steps)
        losses = accumulate_gradients(bundle, batch, rng)
        torch.nn.utils.clip_grad_norm_(parameters, adam["grad_clip"])
        optimizer.step()
        optimizer.zero_grad()
        yield losses


def main(
    context: typer.Context,
    config_path: Path,
    corpus: Path,
    output: Path,
    passes: Annotated[int, typer.Option(min=1, help="Over the same damaged batches.")] = 1,
    gpu_id: Annotated[int, typer.Option(help="-1 is the CPU.")] = -1,
) -> None:
    """Further options override the config. The last step is kept: its rate has fallen to zero."""
    setup_gpu(gpu_id)
    paths = {f"paths.{split}": str(corpus / split) for split in ("train", "dev")}
    overrides = paths | parse_config_overrides(context.args)
    nlp = init_nlp(load_config(config_path, overrides), use_gpu=gpu_id)
    pipe, settings = nlp.get_pipe("coherence"), nlp.config.interpolate()["training"]
    assert isinstance(pipe, Coherence)
    passages = list(read_passages(corpus / "train"))
    dev = [passage.text for passage in read_passages(corpus / "dev")][:_DEV_PASSAGES]
    gc.freeze()  # or the collector would walk the corpus over and over
    for step, _ in enumerate(train(pipe._bundle, passages, settings, passes), start=1):
        if step % settings["eval_frequency"] == 0 or step == settings["max_steps"]:
            with torch.inference_mode():
                figures = evaluate(pipe._bundle.network, dev)
            shown = (f"{name} {value:.3f}" for name, value in figures.items() if value is not None)
            typer.echo(f"step {step}: {', '.join(shown)}")
            save_pipeline(nlp, output)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False)
    extra = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(context_settings=extra)(main)
    app()

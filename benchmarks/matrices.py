"""How near the models' matrix products come to this processor's peak, on one thread."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import torch
from torch import Tensor, nn

from spacy_coherence.nn.integers import IntegerLinear

from .contenders import pipeline

_SIZE = 2048


def peak(layer: nn.Module) -> float:
    """Operations a second on large square matrices."""
    inputs, times = torch.randn(_SIZE, _SIZE), []
    for _ in range(6):
        start = perf_counter()
        layer(inputs)
        times.append(perf_counter() - start)
    return 2 * _SIZE**3 / min(times)


def count(network: nn.Module, work: Callable[[], object]) -> tuple[float, float, float]:
    """The operations of the linear and recurrent layers, their seconds, and those of all work."""
    operations, seconds = 0.0, 0.0

    def before(module: nn.Module, inputs: Any) -> None:
        nonlocal seconds
        seconds -= perf_counter()

    def after(module: nn.Module, inputs: tuple[Tensor, ...], output: Any) -> None:
        nonlocal operations, seconds
        seconds += perf_counter()
        weights = sum(p.numel() for p in module.parameters() if p.dim() == 2)
        operations += 2 * weights * inputs[0].shape[:-1].numel()

    for module in network.modules():
        if isinstance(module, nn.Linear | nn.LSTM):
            module.register_forward_pre_hook(before)
            module.register_forward_hook(after)
    start = perf_counter()
    work()
    return operations, seconds, perf_counter() - start


@torch.inference_mode()
def show_matrix_work(sections: list[str]) -> None:
    torch.set_num_threads(1)
    for name, layer, texts in (
        ("en_sm", nn.Linear, sections),
        ("en_trf", IntegerLinear, sections[::50]),
    ):
        nlp, most = pipeline(name), peak(layer(_SIZE, _SIZE).eval())
        network = nlp.get_pipe("coherence")._bundle.network
        operations, own, whole = count(network, lambda: list(nlp.pipe(texts)))  # noqa: B023
        print(
            f"{name}: matrix layers take {own / whole:.0%} of the time, and run at "
            f"{operations / own / most:.0%} of {layer.__name__}'s peak of {most / 1e9:.0f} Gop/s"
        )

"""A trained model, and the two files that it is stored as: JSON and safetensors. No pickle."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from catalogue import RegistryError
from safetensors import SafetensorError
from spacy.util import registry
from torch import Tensor

from ..advice.detectors import Detectors
from ..nn.integers import IntegerLinear
from ..nn.network import Network
from ..objectives.base import Objective
from ..tasks.calibration import Calibration, Scale
from .shim import NetworkModel

FORMAT_VERSION = 1
DESCRIPTION = "bundle.json"
WEIGHTS = "weights.safetensors"
_REGISTRIES = ("@architectures", "@losses")
_HASH_DIGITS = 10


@dataclass
class Bundle:
    """`architecture` is the config block that makes `model`."""

    model: NetworkModel
    architecture: dict[str, Any]
    name: str
    lang: str
    calibration: Calibration | None = None
    detectors: Detectors | None = None

    @property
    def network(self) -> Network:
        network: Network = self.model.attrs["network"]
        return network

    @property
    def objectives(self) -> dict[str, Objective]:
        objectives: dict[str, Objective] = self.model.attrs["objectives"]
        return objectives

    def identify(self) -> str:
        """The name, and a hash of the weights and the calibration."""
        digest = hashlib.sha256()
        if self.calibration:
            digest.update(repr((self.calibration.documents, self.calibration.pairs)).encode())
        for _, tensor in sorted(self._tensors().items()):
            digest.update(tensor.numpy().data)
        return f"{self.name}-{digest.hexdigest()[:_HASH_DIGITS]}"

    def round_weights(self) -> None:
        """To the precision that they score in, and to float16, which halves their file."""
        for module in self.network.modules():
            if isinstance(module, IntegerLinear):
                module.round_weights()
        self.network.half().float()

    def _tensors(self) -> dict[str, Tensor]:
        state = self.network.state_dict()
        return {k: v.cpu().contiguous() for k, v in state.items() if isinstance(v, Tensor)}

    def to_files(self) -> dict[str, bytes]:
        state = self.network.state_dict()
        weights = safetensors.torch.save({k: _shrink(v) for k, v in self._tensors().items()})
        description = {
            "format": FORMAT_VERSION,
            "name": self.name,
            "lang": self.lang,
            "weights_sha256": hashlib.sha256(weights).hexdigest(),
            "calibration": self.calibration and asdict(self.calibration),
            "detectors": self.detectors and asdict(self.detectors),
            "architecture": self.architecture,
            "facts": {k: v for k, v in state.items() if not isinstance(v, Tensor)},
        }
        return {WEIGHTS: weights, DESCRIPTION: json.dumps(description).encode() + b"\n"}

    def to_disk(self, folder: Path) -> None:
        files = self.to_files()
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)


def _shrink(tensor: Tensor) -> Tensor:
    """Float16 where that loses nothing. Always a copy, as tied weights cannot be saved."""
    is_exact = tensor.is_floating_point() and torch.equal(tensor.half().to(tensor.dtype), tensor)
    return tensor.half() if is_exact else tensor.clone()


def _widen(tensor: Tensor) -> Tensor:
    return tensor.to(torch.float32 if tensor.is_floating_point() else tensor.dtype, copy=True)


def load_bundle(folder: Path) -> Bundle:
    for name in (DESCRIPTION, WEIGHTS):
        if not (folder / name).is_file():
            raise FileNotFoundError(f"The coherence model lacks its file {folder / name}.")
    return read_bundle(lambda name: (folder / name).read_bytes(), folder)


def read_bundle(read: Callable[[str], bytes], origin: Path) -> Bundle:
    """`read` gives a file's bytes by its name. `origin` is for messages."""
    try:
        description = json.loads(read(DESCRIPTION))
        version, digest = int(description["format"]), description.get("weights_sha256")
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ValueError(f"{origin / DESCRIPTION} is damaged: {error!r}") from error
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{origin / DESCRIPTION} has format {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade spacy-coherence."
        )
    weights = read(WEIGHTS)
    if hashlib.sha256(weights).hexdigest() != digest:
        raise ValueError(f"{origin / WEIGHTS} is cut short or damaged: its checksum is wrong.")
    try:
        return _build(description, safetensors.torch.load(weights))
    except RegistryError as error:
        raise ValueError(
            f"{origin / DESCRIPTION} names a function that is not registered. If it is your own, "
            f"import its file first, or give a command --code FILE. {str(error).splitlines()[0]}"
        ) from error
    except (AttributeError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise ValueError(f"{origin / DESCRIPTION} does not fit its weights: {error!r}") from error


def _build(description: dict[str, Any], tensors: dict[str, Tensor]) -> Bundle:
    architecture = description["architecture"]
    _check_registries(architecture)
    if not description["lang"].isalpha():
        raise KeyError(f"lang = {description['lang']}")
    # Weights made in inference mode could never be fine-tuned.
    with torch.inference_mode(False):
        state = description["facts"] | {k: _widen(v) for k, v in tensors.items()}
        model = registry.resolve({"model": architecture})["model"]
        # Layers without storage draw no random numbers, and a false size allocates nothing.
        with torch.device("meta"):
            model.attrs["network"].load_state_dict(state, assign=True)
    bundle = Bundle(model, architecture, description["name"], description["lang"])
    bundle.network.eval()
    if stored := description["calibration"]:
        scales = Scale(**stored["documents"]), Scale(**stored["pairs"])
        bundle.calibration = Calibration(*scales, stored["bands"], stored.get("agreement"))
    if stored := description.get("detectors"):
        bundle.detectors = Detectors(**stored)
    return bundle


def _check_registries(block: Any) -> None:
    """Functions of other registries read files and open connections, which no model may do."""
    if isinstance(block, dict):
        for key, value in block.items():
            if key.startswith("@") and key not in _REGISTRIES:
                raise ValueError(f"A stored model may only use {_REGISTRIES}, not {key}: {value}.")
    if isinstance(block, dict | list):
        for value in block.values() if isinstance(block, dict) else block:
            _check_registries(value)

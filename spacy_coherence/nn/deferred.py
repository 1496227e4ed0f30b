"""Modules whose layers depend on the corpus, such as on its vocabulary or its labels."""

from typing import Any

from torch import nn


class Deferred(nn.Module):
    """Makes its layers in `build`, from facts that travel in `state_dict` and must be JSON.

    Torch restores a module's facts after its own parameters and before its children, so `build`
    must make child modules, not bare parameters.
    """

    def __init__(self) -> None:
        super().__init__()
        self.facts: dict[str, Any] | None = None

    def build(self, **facts: Any) -> None:
        raise NotImplementedError

    def settle(self, **facts: Any) -> None:
        """Record the facts, and make fresh layers for them."""
        self.facts = facts
        self.build(**facts)

    def get_extra_state(self) -> dict[str, Any] | None:
        return self.facts

    def set_extra_state(self, state: dict[str, Any]) -> None:
        if state != self.facts:
            self.settle(**state)

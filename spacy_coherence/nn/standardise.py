"""A pretrained model's states lie far from zero and vary little, which slows a head's learning."""

from torch import Tensor, nn


class Standardise(nn.BatchNorm1d):
    """By the mean and variance of all that training has seen, never by those of one batch."""

    def __init__(self, width: int) -> None:
        super().__init__(width, momentum=None, affine=False)

    def forward(self, rows: Tensor) -> Tensor:
        if self.training and len(rows) > 1:
            super().forward(rows.detach().float())
        assert self.running_mean is not None
        assert self.running_var is not None
        return (rows - self.running_mean) * (self.running_var + self.eps).rsqrt()

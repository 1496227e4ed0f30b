"""Every study, by name."""

from .farag import FARAG
from .xu import XU

STUDIES = FARAG | XU

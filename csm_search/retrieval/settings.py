"""Every setting of search and expansion, and the presets."""

from dataclasses import dataclass

from csm_search.errors import InputError
from csm_search.relations.csm import Weighting


@dataclass(frozen=True, slots=True)
class SearchSettings:
    k1: float = 1.2
    b: float = 0.75
    feedback_documents: int = 100
    sharpness: float = 4.0
    weighted: Weighting = True
    terms: int = 60
    strength: float = 1.5
    narrower: int = 10
    broader: int = 0


PRESETS = {"default": SearchSettings(), "recall": SearchSettings(strength=2.3)}


def settings_for(settings: SearchSettings | str) -> SearchSettings:
    """The settings themselves, or the preset of that name."""
    if isinstance(settings, SearchSettings):
        return settings
    if settings not in PRESETS:
        raise InputError(f"no preset is named {settings!r}. There are: {', '.join(PRESETS)}")
    return PRESETS[settings]

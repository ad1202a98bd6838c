"""Expands a task into RACE's variants, each of which makes one demand. See docs/race.md."""

from assay.variants.expansion import DEFAULT_FAMILIES, FAMILIES, variants_of

__all__ = ["DEFAULT_FAMILIES", "FAMILIES", "variants_of"]

"""What `assay tasks expand` prints."""

import json
from collections import Counter
from pathlib import Path

from assay.cli.choices import words_in
from assay.cli.terminal import tell
from assay.inputs import read_tasks
from assay.inputs.fields import located
from assay.inputs.tasks import row_of
from assay.variants import DEFAULT_FAMILIES, FAMILIES, variants_of
from assay_languages.errors import InputError


def print_variants(suite: Path, listed: list[str] | None) -> None:
    families = _families(listed) if listed else DEFAULT_FAMILIES
    left_out: Counter[str] = Counter()
    task_ids: set[str] = set()
    for origin, task in read_tasks(suite):
        for variant in (task, *variants_of(task, families)):
            if isinstance(variant, str):
                left_out[variant] += 1
                continue
            with located(origin):
                if variant.task_id in task_ids:
                    raise InputError(
                        f"there would be two tasks {variant.task_id!r}; "
                        "give tasks that have distinct ids and are not yet expanded"
                    )
                task_ids.add(variant.task_id)
                print(json.dumps(row_of(variant)))
    for reason, count in left_out.items():
        tell(f"Variants left out because {reason}: {count:,}")


def _families(listed: list[str]) -> tuple[str, ...]:
    names = words_in(listed)
    for name in names:
        if name not in (*FAMILIES, "all"):
            raise InputError(f"--vary has {name!r}; Assay knows {', '.join(FAMILIES)} and all")
    return FAMILIES if "all" in names else tuple(names)

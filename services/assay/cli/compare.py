"""The flags of `assay compare`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def compare(
    source: Annotated[
        Path,
        Argument(
            metavar="SOURCE", help="A run, a results.jsonl, or a CSV file with a column `model`."
        ),
    ],
    metric: Annotated[
        str,
        Option(
            metavar="NAME",
            help="A column, or a result's field such as mutation.score. NAME=LABEL, as in "
            "status=passed, compares how often it has that label.",
        ),
    ] = "score",
    model: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only these models; * matches any text. May be repeated."),
    ] = None,
    task_column: Annotated[
        str | None,
        Option(metavar="NAME", help="The column of tasks.  [default: found by its usual names]"),
    ] = None,
    order: Annotated[
        list[str] | None, Option(metavar="LIST", help="The metric's labels, from worst to best.")
    ] = None,
    lower_is_better: Annotated[
        bool, Option("--lower-is-better", help="Rank the lowest first, as for a cost.")
    ] = False,
    profile: Annotated[
        str | None,
        Option(metavar="NAME", help="Rescore a run under this profile.  [default: its own]"),
    ] = None,
    as_json: Annotated[
        bool, Option("--json", help="Print every model and pair as JSON instead.")
    ] = False,
) -> None:
    """Test whether models differ in a metric by more than chance."""
    import json

    from assay.cli.comparing import show
    from assay.comparison import comparison
    from assay.comparison.document import document

    found = comparison.compare(
        source,
        metric,
        models=model or (),
        task=task_column,
        order=[label.strip() for each in order or () for label in each.split(",")],
        lower_is_better=lower_is_better,
        profile=profile,
        both_tests=as_json,
    )
    if as_json:
        print(json.dumps(document(found), allow_nan=False))
    else:
        show(found)

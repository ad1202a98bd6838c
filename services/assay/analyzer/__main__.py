"""`python -m assay.analyzer`. Every run waits for these imports."""

import sys

from assay.loading import loading_for_good

# structlog loads rich if it can, to colour logs that here are JSON.
sys.modules["rich"] = None  # type: ignore[assignment]

with loading_for_good():
    from assay.analyzer.command import main

main()

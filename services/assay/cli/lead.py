"""What the report's page says of the lead, as one sentence."""

from assay.names import shown_name
from assay.report.page.headline import Headline


def lead_sentence(headline: Headline | None) -> str:
    if headline is None:
        return "No model has a score."
    best, lead = shown_name(headline.leaders[0].model), headline.lead
    if lead is None:
        return f"There is no lead: {len(headline.leaders):,} models share first place."
    if isinstance(lead, str):
        return f"No lead of {best} can be tested: {lead[0].lower()}{lead[1:]}"
    if lead.undecided:
        more = f" and {len(lead.undecided) - 1:,} more" if lead.undecided[1:] else ""
        return (
            f"The lead of {best} is not shown to be real: it is not significantly ahead of "
            f"{shown_name(lead.undecided[0].model)}{more}."
        )
    evidence = "it is significantly ahead of every other model here"
    if lead.has_few_tasks:
        return f"The lead of {best} may be real: {evidence}, but so few tasks are weak evidence."
    return f"The lead of {best} is real: {evidence}."

"""What every study hands back."""

from dataclasses import dataclass

from conjucheck.results import Finding, Table


@dataclass(frozen=True)
class Study:
    findings: tuple[Finding, ...]
    tables: tuple[Table, ...]


def finding(
    quantity: str, message: str, *, fails: bool, runs: int, least: int, hint: str | None = None
) -> Finding:
    """Few runs can show a fault, but it takes `least` to show that there is none."""
    if fails:
        return Finding(
            quantity=quantity, verdict="disagrees", route="calibration", message=message, hint=hint
        )
    if runs < least:
        return Finding(
            quantity=quantity,
            verdict="inconclusive",
            route="calibration",
            message=f"{message} A verdict on {quantity} takes {least:,} runs that count, "
            f"and there are {runs:,}.",
            hint="Ask for more runs.",
        )
    return Finding(quantity=quantity, verdict="agrees", route="calibration", message=message)

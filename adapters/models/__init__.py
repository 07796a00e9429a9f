"""Every model call passes one doorway, which owns routing, retries, time-outs, the budget and the journal."""

"""The former names of what is in `proofs.sums`."""

from bandit_explorer.experiments.proofs.sums import FIRST_RUNS, RunSums, SummedMeasure

__all__ = ["FIRST_RUNS", "Probe", "Probed"]

Probe = SummedMeasure
Probed = RunSums

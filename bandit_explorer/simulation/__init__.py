"""Playing policies: the tape, the engines, and the trace of a run."""

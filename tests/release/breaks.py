"""The deliberate breaks of CHANGELOG.md, as changes to what the releases gave."""

import json

# A table of one run now ends with the round on show. These are the rows that each one keeps.
_ROWS_UP_TO_THE_ROUND = {
    ("first", "lesson numbers 2"): 25,
    ("first", "lesson numbers 3"): 8,  # The class is asked about round 9.
    ("first", "figure.svg numbers"): 13,
    ("second", "history.svg numbers"): 2 * 17,
}


def amended(release, name, then):
    """What an observation should give now, given what the release gave."""
    if (release, name) in _ROWS_UP_TO_THE_ROUND:
        return then | {"rows": then["rows"][: _ROWS_UP_TO_THE_ROUND[release, name]]}
    if name.startswith("lesson page"):
        return {"metadata": _as_saved_now(then["metadata"], release)}
    return then


def _as_saved_now(metadata, release):
    """A page's metadata in the newest version, where a σ that the lesson lacks stays absent."""
    lesson = json.loads(metadata) | {"version": 3}
    if release == "first":  # Its lesson gives no σ.
        for scenario in lesson["scenarios"].values():
            for policy in scenario["policies"]:
                policy.pop("sigma", None)
    return json.dumps(lesson, sort_keys=True)


def with_new_defaults(parameters):
    """A released signature, in which an absent σ now suits the arms."""
    return [[key, kind, "None" if key == "sigma" else default] for key, kind, default in parameters]

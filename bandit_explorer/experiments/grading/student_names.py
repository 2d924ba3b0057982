"""Students' names, without what a learning platform has added to their submissions' names."""

import re
from collections import Counter
from collections.abc import Sequence

# Moodle names a student's folder "Ada Lovelace_123456_assignsubmission_file_". In a download
# without folders, the name of the student's own file follows that.
_MOODLE = re.compile(r"(?P<student>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")


def student_names(submissions: Sequence[str]) -> dict[str, str]:
    """The shortest name for each submission that tells it from the others.

    Args:
        submissions: The submissions' names, which are all different.
    """
    choices = {submission: _short_names(submission) for submission in submissions}
    counts = Counter(name for names in choices.values() for name in names)
    counts.update(submissions)
    chosen = {}
    for submission, names in choices.items():
        unique = [name for name in names if counts[name] == 1]
        chosen[submission] = unique[0] if unique else submission
    return chosen


def _short_names(submission: str) -> list[str]:
    """The names that could stand for a submission's, from the best down."""
    parts = _MOODLE.fullmatch(submission)
    if parts is None:
        return []
    student = parts["student"]
    details = [detail for detail in (parts["id"], parts["file"]) if detail]
    return [student, *(f"{student} ({detail})" for detail in details)]

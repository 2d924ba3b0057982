"""What a column's heading suggests that it holds."""

import re

ARM = re.compile(
    r"(?i)(.*[_. -])?(arm|variant|variation|version|group|treatment|condition|headline|ad|action|"
    r"design|banner|button|creative|offer|test)([_. -]?(id|name))?"
)
REWARD = re.compile(r"(?i)reward|click|conver|success|win|outcome|result|revenue|rating|score")
RATE = re.compile(r"(?i)(.*[_. -])?(rate|ctr|cvr|cr|conversion|probability|share)([_. -].*)?")
TRIALS = re.compile(
    r"(?i)(.*[_. -])?(views|pageviews|impressions|trials|visitors|visits|sessions|users|players|"
    r"patients|pulls|attempts|shown|sent|recipients|total|n|out[_ -]?of)"
)
# Views or sessions could also be the reward of one visitor. These could not.
ONLY_TRIALS = re.compile(r"(?i)(.*[_. -])?(impressions|shown|sent|recipients|out[_ -]?of)")
WEIGHT = re.compile(r"(?i)count|weight|freq(uency)?|n")
ID = re.compile(
    r"(?i)|unnamed: \d+|date|time_?stamp|user|visitor|(.*[_. -]|user|session|visitor|u)?id"
)
PERSON = re.compile(
    r"(?i)(.*[_. -])?(user|visitor|session|customer|client|cookie|player|patient|subject|"
    r"participant|person)([_. -]?id)?|(device|member)[_. -]?id|u?u?id"
)
COUNTER = re.compile(
    r"(?i)#|index|row|no\.?|t|time|round|step|trial|day|week|obs|sample|patient|subject"
)


def is_measure(heading: str) -> bool:
    """Whether a heading says what was counted, and so names no arm."""
    return bool(REWARD.search(heading) or TRIALS.fullmatch(heading) or RATE.fullmatch(heading))

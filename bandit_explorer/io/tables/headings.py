"""What a column's heading suggests that it holds."""

import re

ARM = re.compile(
    r"(?i)(.*[_. -])?(arm|variant|variation|version|group|treatment|condition|headline|ad|action|"
    r"design|banner|button|creative|offer|test)([_. -]?(id|name))?"
)
LABEL = re.compile(r"(?i)(.*[_. -])?(label|class|target|species|diagnosis|survived)")
REWARD = re.compile(r"(?i)reward|click|conver|success|win|outcome|result|revenue|rating|score")
RATE = re.compile(r"(?i)(.*[_. -])?(rate|ctr|cvr|cr|conversion|probability|share)([_. -].*)?")
TRIALS = re.compile(
    r"(?i)(.*[_. -])?(views|pageviews|impressions|trials|visitors|visits|sessions|users|players|"
    r"patients|pulls|attempts|shown|sent|recipients|total|n|out[_ -]?of)"
)
# Views or sessions could also be the reward of one visitor. These could not.
ONLY_TRIALS = re.compile(r"(?i)(.*[_. -])?(impressions|shown|sent|recipients|out[_ -]?of)")
SPREAD = re.compile(r"(?i)(.*[_. -])?(sd|std|stdev|deviation|variance|sem?|min|max)([_. -].*)?")
_AMOUNT = re.compile(
    r"(?i)(.*[_. -])?(mean|average|avg|median|revenue|spend|cost|amount|rating|score)([_. -].*)?"
)
_FAILURES = re.compile(r"(?i)(.*[_. -])?(fail(s|ed|ures?)?|losses|lost|miss(es|ed))([_. -].*)?|no")
_NEGATION = re.compile(r"(?i)(?:did ?not|didn't|not|non|no|un)[_. -]?(\w{3,4}).*")
WEIGHT = re.compile(r"(?i)count|weight|freq(uency)?|n")
ID = re.compile(
    r"(?i)|unnamed: \d+|date|time_?stamp|user|visitor|(.*[_. -]|user|session|visitor|u)?id"
)
PERSON = re.compile(
    r"(?i)(.*[_. -])?(user|visitor|session|customer|client|cookie|player|patient|subject|"
    r"participant|person)([_. -]?id)?|(device|member)[_. -]?id|u?u?id"
)
COUNTER = re.compile(
    r"(?i)#|index|row|no\.?|t|time|round|step|trial|day|week|obs|sample|patient|subject|participant"
)


def are_opposites(successes: str, failures: str) -> bool:
    """Whether two headings are such as `wins` and `losses`, or `clicked` and `not clicked`."""
    if negation := _NEGATION.fullmatch(failures):
        stem = negation[1].casefold()
        return successes.casefold().startswith(stem)
    is_trials = TRIALS.fullmatch(successes) and not REWARD.search(successes)
    return bool(_FAILURES.fullmatch(failures)) and not is_trials


def says_trials(heading: str) -> bool:
    return bool(TRIALS.fullmatch(heading)) and not _FAILURES.fullmatch(heading)


def is_amount(heading: str) -> bool:
    """Whether a column counts no successes, though its numbers may be whole."""
    return bool(_AMOUNT.fullmatch(heading) or SPREAD.fullmatch(heading))


def is_measure(heading: str) -> bool:
    """Whether a heading says what was counted, and so names no arm."""
    return bool(REWARD.search(heading) or TRIALS.fullmatch(heading) or RATE.fullmatch(heading))

"""The table of what people call a policy's methods, their parameters, and the parts of a bandit.

Every name that the app recognises is here. A pattern must match a whole name. It does so in any
case, unless it is made `_exactly`.
"""

import re


def _named(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def _exactly(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _counts_of(things: str) -> str:
    """The pattern of names such as `n_arms`, `num_bandit_arms` and `arm_count`, once squeezed."""
    counted = rf"(({things})s?){{1,2}}"
    return rf"(n|k|no|nb|nr|num|number|total|max)(of)?{counted}|{counted}(n|num|number|count)"


def squeezed(name: str) -> str:
    """A name without its underscores."""
    return name.replace("_", "")


_ARM = "arm|action|bandit|machine|lever|option|choice|variant|ad|slot|item|alternative"
_ROUND = "round|step|timestep|trial|iter|iteration|play"

# The methods of a policy.

_GIVING = "pull|play|act|recommend|suggest|sample|draw|predict|take|get|give|make|next"
_AN_ARM = rf"(_?(an|one|next))?_?({_ARM}|pull|decision|move)(_?(index|idx|id|to_?p\w+))?"
# It gives an arm. If it also takes the reward, it both learns and chooses.
CHOOSING = _named(
    r"(choose|select|pick|decide)\w*",
    rf"({_GIVING})({_AN_ARM})?",
    rf"(generate|determine|compute){_AN_ARM}",
    "choice|action|decision|policy|step",
)
# A class that is called like a function chooses in this method.
CALL = "__call__"
# It gives an arm, but perhaps for only one half of a rule that both explores and exploits.
HALF_A_CHOICE = _named(r"\w*(best|optimal|greedy|exploit|explor|random)\w*")
# It only tells about the policy, and so is never offered as the one that chooses.
REPORTING = _named(
    r"(get_?)?(\w+_)?(name|label|description|summary|stats|counts?|values?|estimates?|means?"
    r"|regrets?|rewards?|history|ucb|best_\w+)",
    r"(plot|print|show|describe)\w*",
)
# It is told the reward.
LEARNING = _named(r"(update|learn|observe|feed|tell|record|receive|collect|\w*reward)\w*", "step")
# It is meant to be called before round 1; or it may be.
SETTING_UP = _named("init|initiali[sz]e|set_?up|start_?game")
PERHAPS_SETTING_UP = _named(r"(init|set_?up|start|reset|restart|clear|begin)\w*")
# It gives a value, stores one, or does a part of the learning.
GETTER = _exactly(r"get\w*")
SETTER = _exactly(r"set\w*")
UPDATING = _exactly(r"update\w*")
# It pulls the class's bandit, for one round or for a whole run.
RUNNING = _named(r"(run|play|simulate|solve|train|fit|learn|execute)\w*")
PLAYING = _named(CHOOSING.pattern, RUNNING.pattern)

# Parameters, by their whole names.

CONTEXT = _named("context(_?(vec|vector|t))?|ctx|x|x_?t")
# These letters may be the number of arms, the horizon, and either. A small t is the round.
ARMS_LETTER = _exactly("k|K")
HORIZON_LETTER = _exactly("T")
SIZE_LETTER = _exactly("n|N")
# In the method that learns, it is the number of arms, although a small k is the arm.
NOT_THE_ARM = _exactly("K")
# With a default, it is more likely to be a step size than the round.
STEP_SIZE = _exactly("step")
# It counts something, as does `A_COUNT` below.
SHORT_COUNT = _exactly(r"n_\w*")
# It can only be for a reward, or for a loss.
PLAIN_REWARD = _named(r"(\w+_|last|prev|previous)?(reward|payoff|rew|r|loss)(_t)?")
# It hands a class its bandit, or a list of that bandit's arms.
BANDIT = _named(r"(\w*_)?(env|environment|bandit|mab|testbed|problem|(slot_?)?machine)")
ARM_LIST = _named(rf"(\w*_)?({_ARM})(s|_?(list|ids|names|indices))")
# It tells the method that chooses which arms are on offer.
ON_OFFER = _named(rf"((available|possible|valid|legal|candidate|all)_?)?({_ARM})(s|_?(list|ids))")
POOL = _named(r"(\w+_)?(pool|candidates|articles)|(pool|candidate)_\w+s")
# It hands a class a table from which to read its rewards.
TABLE = _named(r"(\w+_)?(data|dataset|df|dataframe|table|matrix)")
# It counts or numbers whole runs.
RUNS = _named(r"(\w+_|n)?(runs|experiments|simulations|repeats|reps)", r"run_\w+")
# It hands a policy to a class that is only a loop.
POLICY = _named(r"(\w*_)?(agent|polic(y|ie)|algo|algorithm|strateg(y|ie)|solver|learner)s?")

# Parameters, by their `squeezed` names.

ARM_COUNT = _named("arms|actions|bandits|karmed|actionsize|actiondim", _counts_of(_ARM))
PLAIN_HORIZON = _named("(time|max)?horizon(t|n|length)?|tmax|maxt", f"max({_ROUND})s?")
# Once a run is under way, a name such as `total_steps` may also count the rounds so far.
HORIZON = _named(PLAIN_HORIZON.pattern, _counts_of(_ROUND))
# It may be the horizon, but may also count the rounds of exploration.
ROUNDS = _named(f"({_ROUND})s")
THIS_ROUND = _named(
    "(current|t)?(t|time|timestep|round|step|iteration|trial)(n|no|num|number|idx|index)?"
)
FEATURES = _named("(arm|action)?features")
DIMENSION = _named(
    "d|n?dims?|dimensions?|(context|feature)(dim|dimension|size)", _counts_of("feature")
)
GENERATOR = _named("rng|nprandom|randomgenerator")
# It counts something, which may be the arms under another name.
A_COUNT = _named(r"(num|number|nb)\w+s")
# It is surely not the number of arms.
TUNING = _named(
    "c|eps|epsilon|ε|alpha|α|beta|β|gamma|γ|delta|δ|eta|η|sigma|σ|tau|τ|lambda|lam|lr",
    r"temp|temperature|explor\w*|confidence|stepsize|learningrate|window\w*|prior\w*|init\w*",
    "seed|rng|randomstate|id|name|env|environment|bandit|counts|values|means|probs|config|params",
)
# It may be for the true means, by which a simulation draws its own rewards.
TRUE_MEANS = _named(r"(true|real|actual)\w+|p|mus?|(arm)?(mean|prob|probabilit(y|ie))s?")
# It has a word that is plainer than any short form.
PLAIN = _named(r"\w*(arm|action|horizon|reward)\w*")

# The parameters of the method that learns, by any one word of their names.

REWARD_WORD = _named(
    "r|rew|rwd|rewards?|payoff|payout|gain|profit|outcome|result|success|won|win|click",
    "value|score|feedback|obs|observation",
)
LOSS_WORD = _named("l|loss")
ARM_WORD = _named("a|i|j|k|id|idx|ind|index|act|chosen|selected|picked|pulled|which", f"({_ARM})s?")
# By its whole name, this field of a record or this argument of a pull is the arm.
THE_ARM = _named(rf"(\w+_)?({_ARM}|a|i|j|k|id|idx|index|label|name)")
ABOUT_AN_ARM_WORD = _named("mean|count|prob|probability|round|step|time|features?")
COUNTING_WORD = _named("n|num|nb|max|min")
NOT_GIVEN_WORD = _named("context|features?|states?|cost|env|done|info|alpha|epsilon|eta|lr")

# The attributes of a policy.

# By its `squeezed` name, it counts pulls or rounds.
TALLY = _named(
    r"\w*(?<!dis)(count|counter|pull|play|visit|trial)s?", "n[ast]?|t|(time)?steps|timestep|round"
)
# It is meant to keep the value that it has at the start, even if that is 0.
STARTING_VALUE = _named(r"\w*(prior|init|pseudo|bias|offset|min|warm)\w*")

# What a class asks of its bandit or of an arm, by the `squeezed` name without any "get".

_MEAN = (
    "(true|real|actual|expected|arm|action|reward|success|win){0,2}"
    "(mean|mu|p|proba?|probabilit(y|ie)|q|qstar|qtrue|theta|value|rate)|(true|expected|mean)reward"
)
_BEST = "best|optimal|opt|max"
_TRYING = "pull|play|sample|draw|spin|step|act|take|do|send|perform|execute|apply|use|try|interact"
# It pays a reward.
PULLING = _named(
    f"({_TRYING})({_ARM})?",
    "(give|sample|draw|generate|return|observe)?(reward|payoff|feedback)((and)?regret)?",
)
# Only a bandit has such a method, whatever the parameter that hands it over is called.
SURELY_PULLING = _named(f"pull({_ARM})?|(give|sample|draw|generate)?reward")
# Whatever has this method and was taken from a list is an arm.
PULL_OF_AN_ARM = _exactly("pull")
# A method such as `sample` of this variable draws a random number, and pulls no arm.
RANDOM_SOURCE = _exactly("random|rng")
# These are the parts of a Gym environment.
GYM_STEP = _exactly("step")
GYM_RESET = _named("reset")
GYM_ACTIONS = _named("actionspace")
ITS_NUMBER = _named("id|idx|index|name|label")
ITS_ARM_COUNT = _named("k|n|a|size", ARM_COUNT.pattern)
ITS_HORIZON = _named(PLAIN_HORIZON.pattern, "(n|nb|num)(round|step|timestep|trial|iteration)s")
MEANS = _named(f"({_MEAN})s?")
MEAN_OF_ONE = _named(f"({_MEAN})(of|for)({_ARM})?")
REGRET_OF_ONE = _named(f"(regret|gap)((of|for)({_ARM})?)?")
BEST_MEAN = _named(f"({_BEST})({_MEAN}|reward)", "mustar")
BEST_ARM = _named(f"({_BEST})({_ARM})?(index|idx)?")

# The names into which a class unpacks a pull, beside the reward's.

IS_OVER = _named(r"\w*(done|terminal|terminated|truncated|finished)")
OBSERVATION = _named(r"_+|s|s_|(\w*_)?(obs|observation|state|info)_?")
INFO = _exactly(r"\w*info")
# Gym's `step` gives four values, and Gymnasium's five, whatever the class calls them.
GYM_PARTS = {
    4: ["observation", "reward", "done", "info"],
    5: ["observation", "reward", "terminated", "truncated", "info"],
}


def names_the_round(name: str) -> bool:
    """Whether a parameter or a variable is named for the present round."""
    return bool(THIS_ROUND.fullmatch(squeezed(name))) and not HORIZON_LETTER.fullmatch(name)


def may_prepare(method: str) -> bool:
    """Whether a method is named like `set_bandit` or `reset`."""
    return bool(SETTER.fullmatch(method) or PERHAPS_SETTING_UP.fullmatch(method))


def asked_for(attribute: str) -> str:
    """The name of an attribute of a bandit, as the table has it."""
    return squeezed(attribute).lower().removeprefix("get")


def is_a_pull(attribute: str) -> bool:
    """Whether an attribute of a bandit, or of one of its arms, is named for paying a reward."""
    return not attribute.startswith("_") and bool(PULLING.fullmatch(asked_for(attribute)))

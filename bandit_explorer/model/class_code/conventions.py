"""The table of what people call a policy's methods, and the parameters that mark them."""

import re

# These are the words for an arm, as in `select_lever` and `n_machines`.
ARM_WORDS = "arm|action|bandit|machine|lever|option|choice|variant|ad|slot|item|alternative"

_GIVING = "pull|play|act|recommend|suggest|sample|draw|predict|take|get|give|make|next"
_AN_ARM = rf"(_?(an|one|next))?_?({ARM_WORDS}|pull|decision|move)(_?(index|idx|id|to_?p\w+))?"

# The method that gives an arm. If it also takes the reward, it both learns and chooses.
CHOOSING = re.compile(
    rf"(?i)(choose|select|pick|decide)\w*|({_GIVING})({_AN_ARM})?|choice|action|decision|policy|step"
)
# A method that only tells about the policy, and so is never offered as the one that chooses.
REPORTING = re.compile(
    r"(?i)(get_?)?(\w+_)?(name|label|description|summary|stats|counts?|values?|estimates?|means?"
    r"|regrets?|rewards?|history|ucb|best_\w+)|(plot|print|show|describe)\w*"
)
# The method that is told the reward.
LEARNING = re.compile(r"(?i)(update|learn|observe|feed|tell|record|receive|\w*reward)\w*|step")
# A method that is meant to be called before round 1, and one that may be.
SETTING_UP = re.compile(r"(?i)init|initiali[sz]e|set_?up|start_?game")
PERHAPS_SETTING_UP = re.compile(r"(?i)(init|set_?up|start|reset|restart|clear|begin)\w*")

# The parameter that takes a round's context.
CONTEXT = re.compile(r"(?i)context(_?(vec|vector|t))?|ctx|x|x_?t")
# A parameter that can only be for a reward.
PLAIN_REWARD = re.compile(r"(?i)(\w+_|last|prev|previous)?(reward|payoff|rew|r)(_t)?")

# The parameter through which a class is handed its bandit, and one for a list of its arms.
BANDIT = re.compile(r"(?i)(\w*_)?(env|environment|bandit|mab|testbed|problem|(slot_?)?machine)")
ARM_LIST = re.compile(rf"(?i)(\w*_)?({ARM_WORDS})(s|_?list)")
# The method of that bandit, or of one of its arms, that pays a reward.
PULLING = re.compile(
    rf"(?i)(pull|play|sample|draw|spin|step|act|take)(_?({ARM_WORDS}))?"
    r"|((get|give|sample|draw|generate)_?)?reward"
)
# A parameter that counts or numbers whole runs.
RUNS = re.compile(r"(?i)(\w+_|n)?(runs|experiments|simulations|repeats|reps)|run_\w+")
# The method of a class that pulls its bandit, for one round or for a whole run.
PLAYING = re.compile(rf"{CHOOSING.pattern}|(run|play|simulate|solve|train|fit|learn|execute)\w*")

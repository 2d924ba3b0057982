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
# The method that is told the reward.
LEARNING = re.compile(r"(?i)(update|learn|observe|feed|tell|record|receive|\w*reward)\w*|step")
# A method that is meant to be called before round 1, and one that may be.
SETTING_UP = re.compile(r"(?i)init|initiali[sz]e|set_?up|start_?game")
PERHAPS_SETTING_UP = re.compile(r"(?i)(init|set_?up|start|reset|restart|clear|begin)\w*")

# The parameter that takes a round's context.
CONTEXT = re.compile(r"(?i)context(_?(vec|vector|t))?|ctx|x|x_?t")
# A parameter that can only be for a reward.
PLAIN_REWARD = re.compile(r"(?i)(\w+_|last|prev|previous)?(reward|payoff|rew|r)(_t)?")

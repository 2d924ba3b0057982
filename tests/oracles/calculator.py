"""Works out a formula's LaTeX as a student would, from the numbers shown in it."""

import math
import re

from scipy import stats

from tests.oracles.plain_policies import kl, kl_end

_GROUP = r"\{([^{}]*)\}"
_SPELLINGS = {
    r"\\left|\\right": "",
    r"\\max \\\{ q : (\S+) \\, \\mathrm\{kl\}\((\S+), q\) \\le (\S+) \\\}": r"kl_end(\2, \3/\1)",
    r"\\cdot|\\,": "*",
    r"\\ln\^\{\+\}": "lnplus",
    r"\\(?:mathrm|mathcal)" + _GROUP: r"\1",
}


def shown(text):
    return float(text.replace("−", "-").replace("∞", "inf"))


def calculate(latex, numbers, sigma=None):
    """With a `sigma`, kl is the Gaussian divergence."""
    text = re.sub(r"<(\w+)>", lambda place: f"({shown(numbers[place[1]])!r})", latex)
    for pattern, spelling in _SPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    while "{" in text:
        text, fractions = re.subn(r"\\frac" + _GROUP * 2, r"((\1)/(\2))", text)
        if not fractions:  # the innermost group that is not half of a fraction
            text, groups = re.subn(r"(?<!\\frac)(?<!\})" + _GROUP, r"(\1)", text, count=1)
            assert groups, text
    text = re.sub(r"(?<=[\d)]) (?=sqrt|ln|\()", " * ", text.replace("^", "**").replace("\\", ""))
    functions = {
        "sqrt": math.sqrt,
        "ln": math.log,
        "lnplus": lambda x: max(math.log(x), 0),
        "kl": (lambda p, q: (p - q) ** 2 / (2 * sigma**2)) if sigma else kl,
        "kl_end": (lambda m, level: m + sigma * math.sqrt(2 * level)) if sigma else kl_end,
        "Q": lambda chance, posterior: posterior.ppf(chance),
        "Beta": stats.beta,
        "N": lambda mean, variance: stats.norm(mean, math.sqrt(variance)),
    }
    return eval(text, functions)

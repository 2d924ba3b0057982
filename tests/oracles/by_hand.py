"""Exercises solved as a student would solve them: from the printed numbers alone."""

import re
from itertools import accumulate
from math import exp, inf, log, sqrt

from scipy.special import betaincinv

NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"


def plain_words(latex):
    """LaTeX without its markup. A Greek letter becomes its name."""
    latex = latex.replace("~", " ").replace(r"\textasciicircum", "^")
    return re.sub(r"\\ensuremath|[\\{}]", "", latex)


class Printed:
    """An exercise as it was read. A subclass sets `words`, `pulls`, `estimates` and `round`.

    Once it is solved, `lead` is how far the highest value lay above the next, if they decided it.
    """

    lead = inf

    def all_after(self, words):
        listed = re.search(rf"{words} ({NUMBER}(?:, {NUMBER})*)", self.words)[1]
        return [float(number) for number in listed.split(", ")]

    def after(self, words):
        return self.all_after(words)[0]

    def highest(self, values):
        self.lead = max(values) - sorted(values)[-2]
        tied = [arm for arm, value in enumerate(values, 1) if value == max(values)]
        return tied[0] if len(tied) == 1 else tied[int(self.after("picks number")) - 1]

    def drawn_by(self, exponents):
        weights = [exp(each - max(exponents)) for each in exponents]
        draw = self.after("the draw is") * sum(weights)
        return 1 + sum(end < draw for end in accumulate(weights[:-1]))


def epsilon_greedy(sheet):
    if sheet.after("coin shows") < sheet.after("which is now"):
        return int(sheet.after("would be Arm"))
    return sheet.highest(sheet.estimates)


def bayes_ucb(sheet):
    if "normal" in sheet.words:
        return by_bonus(sheet, sheet.after("sigma =") * sheet.after(r"quantile at 1 - 1/\d+ is"))
    a, b = map(float, re.search(r"Beta\((\S+) \+ wins, (\S+) ", sheet.words).groups())
    chance = 1 - 1 / sheet.round
    counts = zip(sheet.all_after("wins are"), sheet.pulls, strict=True)
    return sheet.highest([betaincinv(a + wins, b + n - wins, chance) for wins, n in counts])


def by_bonus(sheet, of_one_pull):
    arms = zip(sheet.estimates, sheet.pulls, strict=True)
    return sheet.highest([mean + of_one_pull / sqrt(n) if n else inf for mean, n in arms])


def by_own_bonuses(sheet, bonuses):
    return sheet.highest([m + bonus for m, bonus in zip(sheet.estimates, bonuses, strict=True)])


def log_f(sheet):
    assert "f(t) = 1 + t*log(t)^2" in sheet.words
    assert "log is the natural logarithm" in sheet.words
    return log(1 + sheet.round * log(sheet.round) ** 2)


def log_shortfalls(sheet):
    assert "the larger of ln x and 0" in sheet.words
    return [max(log(sheet.after("T =") / sheet.after("K =") / n), 0) for n in sheet.pulls]


def kl(sheet, p, q):
    if "with sigma" in sheet.words:
        return (p - q) ** 2 / (2 * sheet.after("with sigma =") ** 2)
    return sum(a * log(a / b) for a, b in ((p, q), (1 - p, 1 - q)) if a > 0)


def by_trial(sheet, thresholds):
    """KL-UCB's choice, with each q found by trial in steps of 0.005."""
    indices = []
    for mean, n, threshold in zip(sheet.estimates, sheet.pulls, thresholds, strict=True):
        q = mean
        most = inf if "with sigma" in sheet.words else 1
        while q + 0.005 < most and n * kl(sheet, mean, q + 0.005) <= threshold:
            q += 0.005
        indices.append(q)
    return sheet.highest(indices)


def imed(sheet):
    best = max(sheet.estimates)
    arms = zip(sheet.estimates, sheet.pulls, strict=True)
    return sheet.highest([-n * kl(sheet, mean, best) - log(n) for mean, n in arms])


def hoeffding(sheet):
    events = 2 * sheet.after("K =") * sheet.after("T =")
    return by_bonus(sheet, sqrt(log(events / sheet.after("delta =")) / 2))


def moss(sheet):
    arms = zip(log_shortfalls(sheet), sheet.pulls, strict=True)
    return by_own_bonuses(sheet, [sheet.after("sigma =") * sqrt(4 * y / n) for y, n in arms])


def known_variance(sheet):
    arms = zip(sheet.all_after("sds are"), sheet.pulls, strict=True)
    return by_own_bonuses(sheet, [sd * sqrt(2 * log_f(sheet) / n) for sd, n in arms])


def one_armed(sheet):
    index = sheet.estimates[0] + sqrt(2 * log_f(sheet) / sheet.pulls[0])
    return sheet.highest([index, sheet.after("its constant,")])


def lin_ucb(sheet):
    radius = sheet.after("(?:rho|alpha) =")
    return by_own_bonuses(sheet, [radius * each for each in sheet.all_after(r"roots\) are")])


SOLVERS = {
    "ucb-hoeffding": hoeffding,
    "ucb-anytime": lambda sheet: by_bonus(sheet, sheet.after("sigma =") * sqrt(2 * log_f(sheet))),
    "ucb-delta": lambda sheet: by_bonus(
        sheet, sheet.after("sigma =") * sqrt(2 * log(sheet.after("T =") ** 2))
    ),
    "moss": moss,
    "ucb-known-variance": known_variance,
    "one-armed-ucb": one_armed,
    "kl-ucb": lambda sheet: by_trial(sheet, [log_f(sheet)] * len(sheet.pulls)),
    "kl-ucb-pp": lambda sheet: by_trial(sheet, [y + log(1 + y**2) for y in log_shortfalls(sheet)]),
    "imed": imed,
    "index": lambda sheet: by_bonus(sheet, sheet.after("c =") * sqrt(log(sheet.round))),
    "lin-ucb": lin_ucb,
    "lin-thompson": lambda sheet: sheet.highest(sheet.all_after("the samples")),
    "lin-greedy": epsilon_greedy,
    "thompson": lambda sheet: sheet.highest(sheet.all_after("posteriors are")),
    "bayes-ucb": bayes_ucb,
    "epsilon-greedy": epsilon_greedy,
    "follow-the-leader": lambda sheet: sheet.highest(sheet.estimates),
    "uniform": lambda sheet: sheet.drawn_by([0] * len(sheet.pulls)),
    "gradient": lambda sheet: sheet.drawn_by(sheet.all_after("H are")),
    "softmax": lambda sheet: sheet.drawn_by([m / sheet.after("tau =") for m in sheet.estimates]),
    "exp3": lambda sheet: sheet.drawn_by(
        [-sheet.after("with eta =") * loss for loss in sheet.all_after("L are")]
    ),
    "ucb1": lambda sheet: by_bonus(sheet, sqrt(2 * log(sheet.round))),
    "sw-ucb": lambda sheet: by_bonus(
        sheet, sheet.after("sigma =") * sqrt(2 * log(min(sheet.round, sheet.after("w ="))))
    ),
    "d-ucb": lambda sheet: by_bonus(
        sheet, 2 * sheet.after("sigma =") * sqrt(2 * log(sum(sheet.pulls)))
    ),
}

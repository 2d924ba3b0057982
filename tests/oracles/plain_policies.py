"""Every policy from its definition, on the tape of `plain`. Nothing here calls the engine."""

from functools import cache, lru_cache
from itertools import accumulate, count
from math import ceil, exp, inf, log, sqrt
from statistics import pstdev

from scipy.optimize import brentq
from scipy.special import betainc

from tests.oracles import plain

PLAIN_UCB = ("ucb-hoeffding", "ucb-anytime", "ucb-delta", "ucb1")
DEFAULT_F = plain.EXPLORATION["1 + t*log(t)^2"]
# It works in exact fractions, which is slow, and in each round only one arm has a new reward.
deviation = lru_cache(maxsize=256)(pstdev)
INDICES = {
    "mean + c*sqrt(log(t)/N)": lambda m, n, t, c, **_: m + c * sqrt(log(t) / n),
    "mean + sd*sqrt(2*log(t)/N) + 3*log(t)/N": lambda m, n, t, rewards, **_: (
        m + deviation(tuple(rewards)) * sqrt(2 * log(t) / n) + 3 * log(t) / n
    ),
    "mean - a/N + A*T/(K*t*N)": lambda m, n, t, T, K, a, A, **_: m - a / n + A * T / (K * t * n),
    "(mean*N + 1)/(N + 2)": lambda m, n, **_: (m * n + 1) / (n + 2),
    "mean + (sd + 1)/sqrt(N + 1)": lambda m, n, rewards, **_: (
        m + (deviation(tuple(rewards or [0])) + 1) / sqrt(n + 1)
    ),
    "-N": lambda n, **_: -n,
    "t": lambda t, **_: t,
}
SCHEDULES = {
    "1/sqrt(t)": lambda t, T, K: 1 / sqrt(t),
    "1/log(t + 1)": lambda t, T, K: 1 / log(t + 1),
    "5*K/t": lambda t, T, K: 5 * K / t,
    "1.2 - 2*t/T": lambda t, T, K: 1.2 - 2 * t / T,
}
PULLS = {
    "4/gap^2 * log(T*gap^2/4)": lambda T, K, gap: 4 / gap**2 * log(T * gap**2 / 4) if gap else 0,
    "1/gap^2": lambda T, K, gap: 1 / gap**2 if gap else T,
    "(T/K)^(2/3)": lambda T, K, gap: (T / K) ** (2 / 3),
}
WIN_DRAW = 2**30  # which of the next round's draws makes a reward a win or a loss


def kl(p, q):
    return kl_term(p, q) + kl_term(1 - p, 1 - q)


def kl_term(x, y):
    if not x:
        return 0
    return x * log(x / y) if y else inf


@cache
def kl_end(mean, level, towards=1.0):
    """By bisection, the q furthest from the mean, towards 0 or 1, with kl(mean, q) <= level."""
    near, far = mean, towards
    for _ in range(45 if level else 0):
        q = (near + far) / 2
        near, far = (q, far) if kl(mean, q) <= level else (near, q)
    return near


@cache
def beta_quantile(a, b, level):
    return brentq(lambda x: betainc(a, b, x) - level, 0, 1, xtol=1e-14)


@lru_cache(maxsize=1)  # Each arm asks in turn.
def weights_of_the_past(policy, t):
    """What each round before t counts for, with a policy that forgets."""
    ages = range(t - 2, -1, -1)
    if policy.kind == "sw-ucb":
        return [age < policy.window for age in ages]
    return [policy.discount**age for age in ages]


def draw(seed, run, arm, round, number=0):
    """A policy's own numbers: an arm (from 1) has a lane, and a round every 2^32nd cell of it."""
    return plain.uniform(seed, run, plain.POLICY, arm, round + (number << 32))


def cheng_beta(a, b, draws):
    """Cheng's (1978) algorithm BA. Attempt j reads draws 2j and 2j + 1.

    A shape below 1 is raised by 1, and its side of the odds then shrunk by U^(1/shape).
    """
    if min(a, b) < 1:
        x = cheng_beta(a + (a < 1), b + (b < 1), draws)
        wins = x * (draws(2**29) ** (1 / a) if a < 1 else 1)
        losses = (1 - x) * (draws(2**29 + 1) ** (1 / b) if b < 1 else 1)
        return wins / (wins + losses)
    alpha = a + b
    beta = 1 / min(a, b) if min(a, b) <= 1 else sqrt((alpha - 2) / (2 * a * b - alpha))
    attempts = count()
    while True:
        attempt = next(attempts)
        first, second = draws(2 * attempt), draws(2 * attempt + 1)
        v = beta * log(first / (1 - first))
        w = a * exp(v)
        if alpha * log(alpha / (b + w)) + (a + 1 / beta) * v - log(4) >= log(first**2 * second):
            return w / (b + w)


def mean_of(arm):
    return arm.low + arm.p * (arm.high - arm.low) if arm.kind == "two-point" else arm.mean


def sd_of(arm):
    if arm.kind == "gaussian":
        return arm.sd
    if arm.kind == "two-point":
        return (arm.high - arm.low) * sqrt(arm.p * (1 - arm.p))
    return sqrt(arm.mean * (1 - arm.mean) / (arm.concentration + 1 if arm.kind == "beta" else 1))


def gaussian_scale(arms):
    """None if every reward is in [0, 1]; else the σ of the Gaussian divergence."""
    if all(low >= 0 and high <= 1 for low, high in map(plain.ends, arms)):
        return None
    return max(map(plain.scale, arms))


def log_plus(x):
    return max(log(x), 0)


def softmax(preferences):
    highest = max(preferences)
    weights = [exp(preference - highest) for preference in preferences]
    return [weight / sum(weights) for weight in weights]


class Player:
    """After `play`, `arms` (from 1) has each round's choice, and `indices` its indices, if any."""

    def __init__(self, scenario, policy, run=1):
        self.scenario = scenario
        self.policy = policy
        self.run = run
        self.K, self.T = len(scenario.arms), scenario.horizon
        self.pulls, self.totals = [0] * self.K, [0.0] * self.K
        self.coins = all(map(plain.is_coin, scenario.arms))
        self.own_sigma = plain.sigma_of(policy, scenario.arms)
        self.sigma = gaussian_scale(scenario.arms)
        self.queue, self.committed = [], None
        self.losses, self.chances = [0.0] * self.K, None
        forces_pulls = getattr(policy, "first_pulls", False)
        self.initial = None if forces_pulls else getattr(policy, "initial", None)
        self.values, self.preferences = [self.initial] * self.K, [0.0] * self.K
        self.wins, self.paid = [0] * self.K, [[] for _ in range(self.K)]
        self.is_beta = policy.kind in ("thompson", "bayes-ucb") and (self.coins or policy.prior)
        self.arms = []
        self.rewards = []
        self.indices = {}

    def play(self):
        arms = plain.sampled(self.scenario.arms, self.scenario.seed, self.run, self.T)
        for t in range(1, self.T + 1):
            k = self.choose(t)
            self.pulls[k] += 1
            cell = plain.uniform(self.scenario.seed, self.run, plain.REWARDS, k + 1, self.pulls[k])
            self.rewards.append(reward := plain.reward(arms[k], cell, t))
            self.totals[k] += reward
            self.learn(k, reward, t)
            self.arms.append(k + 1)
        return self

    def learn(self, k, reward, t):
        policy, old = self.policy, self.values[k]
        self.paid[k].append(reward)
        if self.is_beta:
            self.wins[k] += self.draw(0, t + 1, WIN_DRAW) < reward
        if policy.kind == "exp3":
            self.losses[k] += (1 - reward) / (self.chances[k] + policy.implicit)
        elif policy.kind == "gradient":
            baseline = sum(self.rewards) / t if policy.baseline else 0
            for j, chance in enumerate(self.chances):
                self.preferences[j] += policy.step * (reward - baseline) * ((j == k) - chance)
        elif getattr(policy, "step", None) is None:
            self.values[k] = self.totals[k] / self.pulls[k]
        else:
            self.values[k] = reward if old is None else old + policy.step * (reward - old)

    def scheduled(self, value, t):
        return SCHEDULES[value](t, self.T, self.K) if isinstance(value, str) else value

    def draw(self, k, t, number=0):
        return draw(self.scenario.seed, self.run, k + 1, t, number)

    def estimate(self, k):
        return self.values[k]

    def highest(self, values, t):
        return plain.highest(values, self.scenario.seed, self.run, t)

    def choose(self, t):
        kind, K = self.policy.kind, self.K
        if kind == "fixed-arm":
            return self.policy.arm - 1
        if kind == "uniform":
            return int(self.draw(0, t, 1) * K)
        if kind in ("greedy", "etc"):
            return self.commit(t)
        if kind == "exp3":
            return self.exp3(t)
        if kind == "gradient":
            return self.by_chances(self.preferences, t)
        if kind == "peeker":
            return self.peek(t)
        if kind == "one-armed-ucb":
            bonus = sqrt(2 * log(DEFAULT_F(t)) / max(self.pulls[0], 1))
            return 0 if t == 1 or self.estimate(0) + bonus >= self.scenario.arms[1].mean else 1
        if t <= K and self.initial is None and not self.is_beta:
            return t - 1
        if kind == "softmax":
            temperature = self.scheduled(self.policy.temperature, t)
            return self.by_chances([value / temperature for value in self.values], t)
        indices = self.indices[t] = [self.index(k, t) for k in range(K)]
        if kind == "epsilon-greedy":
            epsilon = self.scheduled(self.policy.epsilon, t)
            if self.draw(0, t) < (
                min(1, (K * log(t) / t) ** (1 / 3)) if epsilon is None else epsilon
            ):
                return int(self.draw(0, t, 1) * K)
        if kind == "dmed":
            self.queue = self.queue or [k for k in range(K) if indices[k] <= log(t)]
            return self.queue.pop(0)
        if kind == "imed":  # unlike counts can tie: 3 kl(1/3, 2/3) + ln 3 = ln 6
            return self.highest([-round(index, 12) for index in indices], t)
        return self.highest(indices, t)

    def exp3(self, t):
        eta = self.policy.eta
        eta = sqrt(2 * log(self.K) / (self.T * self.K)) if eta is None else eta
        return self.by_chances([-eta * loss for loss in self.losses], t, self.policy.gamma)

    def by_chances(self, preferences, t, gamma=0):
        self.chances = [(1 - gamma) * p + gamma / self.K for p in softmax(preferences)]
        self.indices[t] = self.chances
        return next(k for k, end in enumerate(accumulate(self.chances)) if self.draw(0, t) < end)

    def commit(self, t):
        n = 1 if self.policy.kind == "greedy" else self.policy.pulls
        if isinstance(n, str):
            arms = plain.sampled(self.scenario.arms, self.scenario.seed, self.run, self.T)
            *worse, best = sorted({mean_of(arm) for arm in arms})
            n = PULLS[n](self.T, self.K, best - worse[-1] if worse else 0)
            n = max(1, min(ceil(round(n, 8)), self.T // self.K))
        if n is None:
            n = (self.T * sqrt(log(2 * self.K / self.policy.delta) / 2) / self.K) ** (2 / 3)
            n = max(1, min(round(n), self.T // self.K))
        if t <= n * self.K:
            return (t - 1) % self.K
        if self.committed is None:
            self.committed = self.highest([self.estimate(k) for k in range(self.K)], t)
        return self.committed

    def peek(self, t):
        if t > 1 and self.committed is None:
            n, policy = self.pulls[0], self.policy
            events = {"all": self.K * self.T, "horizon": self.T, "round": n, "none": 1}
            width = sqrt(log(2 * events[policy.union] / policy.delta) / (2 * n))
            if abs(self.estimate(0) - mean_of(self.scenario.arms[0])) > width:
                self.committed = 1
        return self.committed or 0

    def forgetful(self, k, t):
        policy = self.policy
        weights = weights_of_the_past(policy, t)
        factor = 1 if policy.kind == "sw-ucb" else 2
        past = zip(weights, self.arms, self.rewards, strict=True)
        own = [(weight, reward) for weight, arm, reward in past if arm == k + 1]
        if not (n := sum(weight for weight, _ in own)):
            return inf
        span = min(t, policy.window) if policy.kind == "sw-ucb" else sum(weights)
        mean = sum(weight * reward for weight, reward in own) / n
        return mean + factor * self.own_sigma * sqrt(2 * log(span) / n)

    def index(self, k, t):
        policy = self.policy
        kind = policy.kind
        n = self.pulls[k]
        if kind in ("thompson", "bayes-ucb"):
            return self.belief(k, t)
        if kind in ("sw-ucb", "d-ucb"):
            return self.forgetful(k, t)
        m = self.estimate(k)
        if kind in PLAIN_UCB:
            return m + plain.bonus_in_round(policy, t, self.K, self.T, self.own_sigma)(n)
        if kind in ("follow-the-leader", "epsilon-greedy"):
            return m
        if kind == "index":
            known = {"m": m, "n": n, "t": t, "T": self.T, "K": self.K, "rewards": self.paid[k]}
            return INDICES[policy.index](**known, **policy.constants)
        if kind == "ucb-known-variance":
            return m + sd_of(self.scenario.arms[k]) * sqrt(2 * log(DEFAULT_F(t)) / n)
        y = self.T / (self.K * n)
        if kind == "moss":
            return m + sqrt(4 * self.own_sigma**2 / n * log_plus(y))
        if kind in ("imed", "dmed"):
            best = max(self.values)
            apart = kl(m, best) if self.sigma is None else (best - m) ** 2 / (2 * self.sigma**2)
            return n * apart + log(n)
        assert kind in ("kl-ucb", "kl-ucb-pp")
        f = plain.EXPLORATION[policy.f](t) if kind == "kl-ucb" else y * (1 + log_plus(y) ** 2)
        level = log_plus(f) / n
        return kl_end(m, level) if self.sigma is None else m + self.sigma * sqrt(2 * level)

    def belief(self, k, t):
        samples = self.policy.kind == "thompson"
        if not self.is_beta:
            z = plain.normal_quantile(self.draw(k, t) if samples else 1 - 1 / t)
            return self.estimate(k) + z * self.own_sigma / sqrt(self.pulls[k])
        a, b = self.policy.prior or (1, 1)
        a, b = a + self.wins[k], b + (self.pulls[k] - self.wins[k])
        if samples:
            return cheng_beta(a, b, lambda number: self.draw(k, t, number))
        return beta_quantile(a, b, 1 - 1 / t)

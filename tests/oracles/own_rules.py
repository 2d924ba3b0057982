"""The textbook's rules in each of their forms, all of which `plain_policies` defines."""

import bandit_explorer as be

WITH_SD = "mean + sd*sqrt(2*log(t)/N) + 3*log(t)/N"
FORMS = [
    be.Index("mean + c*sqrt(log(t)/N)", {"c": 0.5}, step=0.2),
    be.Index(WITH_SD),
    be.Index(WITH_SD, step=0.3),
    be.Index("mean - a/N + A*T/(K*t*N)", {"a": 0.3, "A": 2}),
    be.Index("-N"),
    be.Index("t"),
    be.Index("(mean*N + 1)/(N + 2)", first_pulls=False),
    be.Index("mean + (sd + 1)/sqrt(N + 1)", first_pulls=False, initial=2, step=0.3),
    be.FollowTheLeader(initial=0),
    be.FollowTheLeader(initial=5),
    be.FollowTheLeader(step=0.1),
    be.FollowTheLeader(initial=5, step=0.1),
    be.EpsilonGreedy(0, initial=2, step=1),
    be.EpsilonGreedy(0.1, initial=0),
    be.EpsilonGreedy(0.1, step=0.1),
    be.EpsilonGreedy(initial=-1),
    be.EpsilonGreedy("1/sqrt(t)", initial=0),
    be.EpsilonGreedy("5*K/t"),
    be.EpsilonGreedy("1.2 - 2*t/T"),
    be.Softmax(0.001),
    be.Softmax(0.2, initial=0),
    be.Softmax("1/log(t + 1)", step=0.2),
    be.Softmax("5*K/t", initial=3, step=0.5),
    be.Gradient(0.4),
    be.Gradient(baseline=False),
]
# These need rewards in [0, 1].
PRIORS = [
    be.Thompson(prior=[2, 5]),
    be.Thompson(prior=[0.5, 0.5]),
    be.Thompson(prior=[0.2, 3]),
    be.BayesUcb(prior=[2, 5]),
    be.BayesUcb(prior=[0.5, 0.25]),
]

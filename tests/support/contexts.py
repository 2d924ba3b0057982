"""Small scenarios with features, and with each form of context."""

import bandit_explorer as be

DRAWN = be.Context(draw=[1, "uniform(-1, 1)", "normal(1, 2)", "beta(1, 3)"])
TABLE = [[1, 0.25], [1, -0.5], [1, 1], [0.5, 0]]
FOR_DRAWN = [
    be.Gaussian(weights=[0.5, 0.4, 0.1, -1], sd=0.3),
    be.Bernoulli(weights=[0.4, -0.3, 0, 0.2]),
    be.TwoPoint(0, 1, 0.45),
]
FOR_TABLE = [
    be.Bernoulli(weights=[0.5, 0.4]),
    be.Gaussian(means=[0.1, 0.9, 0.3, 0.2], sd=0.5),
    be.Bernoulli(0.5),
]
FOR_THREE_ROWS = [
    be.Bernoulli(means=[0.7, 0.2, 0.3]),
    be.Bernoulli(weights=[0.3, 0.6, 0.4]),
    be.Beta(means=[0.4, 0.2, 0.8], concentration=5),
]
FOR_MANY_ROWS = [be.Bernoulli(means=[(row * k) % 5 / 4 for row in range(37)]) for k in (1, 2)]


def with_context(context, arms, policies=None, horizon=80, **more):
    policies = policies or [be.UcbAnytime()]
    return be.Scenario(context=context, arms=arms, policies=policies, horizon=horizon, **more)


FORMS = {
    "drawn": with_context(DRAWN, FOR_DRAWN, seed=3),
    "a table": with_context(be.Context(rows=TABLE), FOR_TABLE, seed=4),
    "a table as given": with_context(be.Context(rows=TABLE, order="as-given"), FOR_TABLE),
    "three rows": with_context(be.Context(rows=3, labels=["a", "=b", "c"]), FOR_THREE_ROWS),
    "three rows shuffled": with_context(be.Context(rows=3, order="shuffled"), FOR_THREE_ROWS),
    "37 rows shuffled": with_context(be.Context(rows=37, order="shuffled"), FOR_MANY_ROWS),
}
LINEAR = be.Scenario(
    theta=[0.5, 0.25],
    arms=[
        be.Gaussian(features=[1, 0]),
        be.Bernoulli(features=[0.5, 2]),
        be.Gaussian(features=[-1, 1]),
    ],
    policies=[be.UcbAnytime()],
    horizon=80,
)

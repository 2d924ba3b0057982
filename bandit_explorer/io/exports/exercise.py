"""All that a student is told in order to work out one round by hand."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.parameters import Number
from bandit_explorer.io.exports.latex_text import escaped
from bandit_explorer.model.policy_base.explanation import IndexStyle, RoundExplainer, ties_of
from bandit_explorer.model.policy_base.families.optimism import OptimisticPolicy
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.snapshot import Snapshot

# A parameter with one of these keys is not mentioned while it is unset. It then has no effect, or
# the policy's own givens state its value.
_UNSAID_IF_UNSET = ("initial", "step", "prior", "epsilon", "eta", "pulls", "alpha")
# The defaults of these give the plain rule.
_UNSAID_IF_USUAL = ("gamma", "implicit", "first_pulls", "per_context")
_MOST_DECIMALS = 12
_LEAST_MARGIN = 2  # The chosen arm leads by at least so many units of the last printed decimal.
# A round is clear cut if it passes these. The first three are in units of the last usual decimal.
_CLEAR_LEAD = 20  # of the highest index
_CLEAR_ESTIMATE_LEAD = 10
_CLEAR_MARGIN = 5  # of any number that a student is given
_CLEAR_SHARE_OF_BONUS = 0.03  # The highest index also leads by this share of its own bonus.
_DRAW_DECIMALS = 3  # A draw or a chance has at least so many, however large the rewards are.
# A student with a calculator needs each hint wherever its key appears in the rule.
_HINTS = {
    "log(": "Here log is the natural logarithm, ln.",
    r"\log": "Here log is the natural logarithm, ln.",
    "log(t)^2": "Also, log(t)^2 is (ln t)².",
    "^{+}": "A logarithm of x with a raised + is the larger of ln x and 0.",
    "p ln(p/q)": "Take 0 ln 0 as 0.",
    r"\max \{ q": "Solve for each q, by trial if need be.",
    r"\hat{\theta}": "The index's first term is the table's estimate.",
    r"\mathrm{total}": "The index's first term is the table's estimate.",
}


def tuning(snapshot: Snapshot) -> str:
    """One line with the policy's title, its parameters that matter on these arms, K and T."""
    policy = snapshot.trace.policy
    environment = snapshot.scenario.environment
    settings = {} if policy.is_user_class else policy.settings()
    automatic = policy.automatic_values(environment)
    parts = [policy.own_title]
    for key, (parameter, value) in settings.items():
        is_unset = key in _UNSAID_IF_UNSET and value in (None, ())
        is_usual = key in _UNSAID_IF_USUAL and value == getattr(type(policy), key, None)
        is_shown_as_formula = key in ("index", "union") and isinstance(policy, OptimisticPolicy)
        if is_shown_as_formula or is_unset or is_usual or key in policy.idle_fields(environment):
            continue
        if value is None and isinstance(parameter, Number) and parameter.reveals_mean:
            continue  # Its automatic value comes from the true means.
        parts.append(parameter.describe(automatic.get(key) if value is None else value))
    horizon = "n" if snapshot.view.notation == "book" else "T"
    parts += [f"K = {environment.arm_count}", f"{horizon} = {environment.horizon}"]
    return ", ".join(parts)


def index_in_latex(snapshot: Snapshot) -> str:
    """The policy's index in the snapshot's notation; empty if it has no formula."""
    policy = snapshot.trace.policy
    if not isinstance(policy, OptimisticPolicy):
        return ""
    formula = policy.formula(policy.problem(snapshot.scenario.environment))
    return notation.written(formula.symbolic, snapshot.view.notation)


@dataclass(frozen=True)
class Exercise:
    """The question of which arm the snapshot's policy pulls in a round."""

    snapshot: Snapshot
    round: int

    @cached_property
    def moment(self) -> Snapshot:
        """The snapshot at the round's choice."""
        return self.snapshot.at(Cursor(self.round))

    @cached_property
    def answer(self) -> int:
        """The position of the arm that is pulled."""
        return self.moment.chosen

    @property
    def answer_name(self) -> str:
        return self._explainer.name()

    @cached_property
    def greedy(self) -> int:
        """The position of the arm with the best estimate, once every arm has one."""
        return int(self.moment.state.estimates.argmax())

    @property
    def turns_on_bonus(self) -> bool:
        """Whether the arm that is pulled is not the one with the best estimate."""
        return self.answer != self.greedy

    @property
    def is_clear_cut(self) -> bool:
        """Whether every arm has finite numbers, and neither they nor any draw are near a tie."""
        if not self._follows_scores:
            return False
        state = self.moment.state
        if not (np.isfinite(state.estimates).all() and np.isfinite(state.indices).all()):
            return False
        unit = 10.0**-self.snapshot.decimals
        if _lead(state.estimates) < _CLEAR_ESTIMATE_LEAD * unit:
            return False
        style = self.snapshot.trace.index_style
        if style.on_axis and style is not IndexStyle.ESTIMATE:
            bonuses = np.abs(state.indices - state.estimates)
            least_lead = max(_CLEAR_LEAD * unit, _CLEAR_SHARE_OF_BONUS * bonuses[self.answer])
            # No arm has a bonus while f(t) is below 1, where the printed formula has no value.
            if _lead(state.indices) < least_lead or not bonuses.any():
                return False
        least_margin = _CLEAR_MARGIN * min(unit, 10.0**-_DRAW_DECIMALS)
        margin = self.snapshot.trace.policy.margin(self._explainer)
        return margin >= least_margin and not self._tie_break()

    @property
    def reason(self) -> str:
        """The sentence that says why the arm is pulled."""
        # With this chart and no quiz, the sentence is the policy's own.
        view = replace(self.snapshot.view.without_quiz(), chart="regret")
        return sentence(replace(self.moment, view=view)).replace("\N{NO-BREAK SPACE}", " ")

    @property
    def hints(self) -> str:
        """What the rule's signs mean on a calculator, in plain text."""
        rule = f"{tuning(self.snapshot)} {index_in_latex(self.snapshot)} {self.givens}"
        hints = [hint for sign, hint in _HINTS.items() if sign in rule]
        return " ".join(dict.fromkeys(hints))

    @cached_property
    def decimals(self) -> int:
        """Enough decimals for the printed numbers to lead to the arm that is pulled."""
        decimals = self.snapshot.decimals
        if not self._follows_scores:
            return decimals
        margin = self.snapshot.trace.policy.margin(self._explainer)
        while _LEAST_MARGIN * 10.0**-decimals > margin and decimals < _MOST_DECIMALS:
            decimals += 1
        return decimals

    @cached_property
    def draws(self) -> str:
        """What chance decides in the round. It stays hidden while a class is asked to predict."""
        if not self._follows_scores or self.snapshot.concealed:
            return ""
        explainer = self._explainer.with_decimals(self.decimals)
        return f"{self.snapshot.trace.policy.given_draws(explainer)} {self._tie_break()}".strip()

    @property
    def givens(self) -> str:
        """What is needed besides the parameters, the pulls and the estimates, in plain text."""
        if not self.snapshot.trace.policy.per_context:
            return self._policys_givens
        own_round = self._explainer.state.round
        copy = f"Each context has its own copy of the policy, and this one has t = {own_round}."
        return f"{copy} {self._policys_givens}".strip()

    @property
    def _policys_givens(self) -> str:
        trace = self.snapshot.trace
        if trace.is_initial_pull(self.round):
            if trace.initial_pulls == 1:
                return "The first arm is pulled first."
            return "Each arm is first pulled once, in order."
        explainer = self._explainer.with_decimals(self.decimals)
        return f"{trace.policy.givens(explainer).strip()} {self.draws}".strip()

    def latex(self) -> Iterator[str]:
        """The lines that stand above the table."""
        opening = rf"\noindent {escaped(tuning(self.snapshot))}."
        if formula := index_in_latex(self.snapshot):
            yield f"{opening} It pulls the arm with the highest index,"
            yield rf"\[ {formula}. \]"
        else:
            yield f"{opening} {escaped(self.snapshot.trace.policy.summary)}"
        yield escaped(f"{self.givens} {self.hints}".strip())
        yield "The table shows the arms before each choice."
        yield f"Complete round {self.round}: which arm is pulled?"
        yield r"\par\medskip"

    @property
    def _explainer(self) -> RoundExplainer:
        return self.moment.explainer

    @property
    def _follows_scores(self) -> bool:
        """Whether the policy's own scores decide the round."""
        trace = self.snapshot.trace
        if trace.is_initial_pull(self.round):
            return False
        # With a leader, the policy is only shown on the pulls that another one made.
        return trace.policy.follows_scores and self.snapshot.leader is None

    def _tie_break(self) -> str:
        """The sentence that says how the round's tie is broken; empty if there is no tie."""
        scores = self.snapshot.trace.policy.scores(self._explainer.stats)[0]
        tied = np.flatnonzero(ties_of(scores)).tolist()
        if len(tied) == 1 or self._explainer.chosen not in tied:
            return ""
        place = tied.index(self._explainer.chosen) + 1
        return f"If arms tie, the tie-break picks number {place} of them, counted from the top."


def _lead(values: Floats) -> float:
    """How far the highest value lies above the next. It is 0 in a tie."""
    second, first = np.sort(values)[-2:].tolist()
    return float(first - second)

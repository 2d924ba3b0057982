"""One plain sentence on what is happening, and why."""

import numpy as np

from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.policy_base.explanation import Account, Portrayal
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.charts import overlays
from bandit_explorer.presentation.view.snapshot import Picture


def sentence(picture: Picture) -> str:
    if picture.play:
        return picture.play.sentence
    if picture.concealed:
        return quiz.question(picture)
    return quiz.verdict(picture) + (overlays.sentence(picture) or _of_policy(picture))


def _of_policy(picture: Picture) -> str:
    phase, policy = picture.cursor.phase, picture.trace.policy
    if phase is Phase.UPDATE:
        return _update(picture)
    opening = picture.cursor.round <= policy.opening(picture.scenario.setting)
    account = _opening(picture) if opening else policy.account(picture.moment)
    pays = f"pays\N{NO-BREAK SPACE}{picture.reward_text}"
    if phase is Phase.COMPARE:
        return f"{account.before}."
    if phase is Phase.CHOOSE:
        return account.reason + ("." if account.ends_on_arm else ": it is chosen.")
    return (
        account.reason + (", which " if account.ends_on_arm else ": it is pulled and ") + pays + "."
    )


def _opening(picture: Picture) -> Account:
    moment, policy = picture.moment, picture.trace.policy
    name, untried = moment.name(), np.flatnonzero(moment.state.indices == np.inf).tolist()
    if policy.portrayal is not Portrayal.BONUS:
        who = "each arm" if policy.opening(moment.setting) > 1 else name
        said = f"The policy starts by trying {who} once"
        said += f", in order, and it is the turn of {name}" * (who != name)
        return Account(said, said, ends_on_arm=who != name)
    if len(untried) > 1:
        tie = f"{moment.names(untried)} are untried, so their indices are unbounded"
        return Account(tie, f"{tie}; they go in order, starting with {name}", ends_on_arm=True)
    said = f"{name} is untried, so its index is unbounded"
    return Account(said, said)


def _update(picture: Picture) -> str:
    arm, after = picture.chosen, picture.moment
    before = picture.at(picture.cursor._replace(phase=Phase.DRAW)).moment
    old, new = before.state.estimates[arm], after.state.estimates[arm]
    if before.state.pulls[arm] == 0:
        effect = f"which gives it a first estimate, {after.number(new)}"
    else:
        effect = f"so its estimate {after.change(old, new)}"
    more = picture.trace.policy.consequence(before, after)
    return f"{after.name()} paid {picture.reward_text}, {effect}{more}."

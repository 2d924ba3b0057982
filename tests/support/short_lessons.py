"""Built-in pages with shorter runs, which are drawn by the same code as the real ones."""

from dataclasses import replace

from bandit_explorer.lessons.beat_kinds import PlayTo


def _scaled(round, old_horizon, new_horizon):
    """The round that lies as far through a run of the new horizon."""
    return max(round * new_horizon // old_horizon, 1)


def within_horizon(scenario, longest):
    """A scenario of at most so many rounds. Its means change at the same shares of the run."""
    if scenario.horizon <= longest:
        return scenario
    arms = []
    for arm in scenario.arms:
        changes = {}
        for change in arm.changes:
            round = _scaled(change.round, scenario.horizon, longest) + 1
            changes[round] = change._replace(round=round)
        arms.append(replace(arm, changes=list(changes.values())))
    return replace(scenario, arms=arms, horizon=longest)


def page_within_horizon(page, longest):
    """A page of at most so many rounds. It opens at, and plays to, the same shares of the run."""
    horizon = page.scenario.horizon
    if horizon <= longest:
        return page
    cursor = page.opening.cursor
    opening = replace(
        page.opening,
        scenario=within_horizon(page.scenario, longest),
        cursor=cursor._replace(round=_scaled(cursor.round, horizon, longest)),
    )
    if opening.view.ghost:
        opening = opening.viewed(ghost=within_horizon(opening.view.ghost, longest))
    beats = []
    for beat in page.beats:
        if isinstance(beat, PlayTo):
            beat = replace(beat, number=_scaled(beat.number, horizon, longest))
        beats.append(beat)
    return page.revised(opening, beats=beats)


def with_few_runs(page):
    """A page whose experiment or sweep has few runs."""
    scenario = replace(page.scenario, runs=min(page.scenario.runs, 10))
    if sweep := scenario.sweep:
        stop = min(sweep.stop, 1000) if sweep.stop else None
        scenario = scenario.swept(runs=3, stop=stop, worst_gaps=sweep.worst_gaps[:2])
    return page.revised(replace(page.opening, scenario=scenario))

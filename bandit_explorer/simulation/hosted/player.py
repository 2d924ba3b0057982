"""One run of a user's class: a new object of a newly loaded class, in a plain loop on the tape.

This runs in a host process. The board is an array of numbers that the host shares with its caller,
which can so tell what round is being played. Each piece of work that the host is given takes a
policy, a `report` for its progress and the board, whether or not it needs them all.
"""

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.random_streams import Stream, lanes
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted import libraries, remarks
from bandit_explorer.simulation.hosted.faults import BadArm, BadPull, explained
from bandit_explorer.simulation.hosted.labels import ArmLabels, UnfitLabel
from bandit_explorer.simulation.hosted.loading import fresh_start, load
from bandit_explorer.simulation.hosted.making import Maker
from bandit_explorer.simulation.hosted.methods import Methods
from bandit_explorer.simulation.hosted.own_loop import ROUNDS_AT_ONCE, WHOLE_REWARDS, OwnLoop
from bandit_explorer.simulation.hosted.printing import heard_once, muted, print_once
from bandit_explorer.simulation.hosted.randomness import seed_generators
from bandit_explorer.simulation.hosted.reading.parameter_names import Meaning, Sizes
from bandit_explorer.simulation.hosted.reading.round_calls import first_round_of
from bandit_explorer.simulation.hosted.serving import ROUND, Board
from bandit_explorer.simulation.hosted.stand_in import WHAT_IT_HAS, Arm, Decoy, StandIn
from bandit_explorer.simulation.hosted.table import HOW_IT_IS_READ, Table
from bandit_explorer.simulation.hosted.tallies import unkept_tallies
from bandit_explorer.simulation.progress import Report
from bandit_explorer.simulation.tape import Tape

TapeKey = tuple[Environment, int, int]  # An environment, a seed and a run make a `Tape`.
Choices = NDArray[np.uint8]
Choose = Callable[[], Any]

_LOADING = 2**63  # It sets the seed of a file's own lines apart from that of its run.


def choices_of(policy: PythonPolicy, report: Report, board: Board, tape_key: TapeKey) -> Choices:
    """Play one run of a class, and give the arm that it pulled in each round."""
    _, _, run = tape_key
    with Player(policy, tape_key, board).started() as player:
        choices = player.play_all(report)
        if run == 1:
            _warn_of_unkept_tallies(player)
    _refuse_use_of_the_means(player, choices, report)
    return choices


def choices_and_remarks_of(
    policy: PythonPolicy, report: Report, board: Board, tape_key: TapeKey
) -> tuple[Choices, str]:
    """What `choices_of` gives, and sentences on what was recognised in the class."""
    with Player(policy, tape_key, board).started() as player:
        with player.explaining():
            recognised = remarks.recognised(player.maker, policy)
        choices = player.play_all(report)
        warning = _warn_of_unkept_tallies(player)
    _refuse_use_of_the_means(player, choices, report)
    sentences = [warning, recognised, *player.findings, remarks.on_decoys(player.truths_read)]
    return choices, " ".join(filter(None, sentences))


def _warn_of_unkept_tallies(player: "Player") -> str:
    """Give any warning on a class that has played, and print it for a command or a script."""
    maker = player.maker
    with player.explaining():
        names = unkept_tallies(player.object, maker.abilities.code, maker.roles, player.arm_count)
    warning = remarks.on_unkept_tallies(names, maker.roles)
    if warning:
        print_once(f"{player.title}: {warning}\n")
    return warning


def _refuse_use_of_the_means(player: "Player", choices: Choices, report: Report) -> None:
    """If a class has read a decoy for the true means, see that another changes no choice."""
    if not player.truths_read:
        return
    with muted(), player.with_another_decoy().started() as second:
        is_the_same = np.array_equal(second.play_all(report), choices)
    if not is_the_same:
        raise BanditError(
            f"The choices of {player.title} depend on its bandit's "
            f"{' and '.join(player.truths_read)}, but no policy may know the true means. "
            "Let it choose by the rewards that it has seen"
        )


def arguments_taken(
    policy: PythonPolicy, report: Report, board: Board, arguments: Mapping[str, Any]
) -> tuple[list[str], list[str], dict[str, str]]:
    """The names of the arguments that the class takes, all its parameters, and defaults it loses.

    The last are as `Maker.defaults_replaced_by` gives them.
    """
    with _loaded(policy) as cls:
        maker = Maker(cls, policy)
        taken = list(filter(maker.takes, arguments))
        return taken, maker.parameter_names, maker.defaults_replaced_by(arguments)


def recognised_in(policy: PythonPolicy, report: Report, board: Board) -> str:
    """Sentences on what is recognised in the class, which is loaded but not played."""
    with _loaded(policy) as cls:
        return remarks.recognised(Maker(cls, policy), policy)


@contextmanager
def _loaded(policy: PythonPolicy) -> Iterator[type]:
    """A block that has the policy's class, and in which a fault is explained."""
    with fresh_start(policy):
        try:
            with heard_once(policy):  # What the file prints is shown only on its first loading.
                cls = load(policy)
            yield cls
        except BaseException as error:
            raise _explained(error, policy, run=1, round=0, hint="") from None


def _explained(
    error: BaseException, policy: PythonPolicy, run: int, round: int, hint: str
) -> BanditError:
    """The error to show. If an import that was passed over is behind it, it is that import's."""
    if failed_import := libraries.cause_of(error):
        error = failed_import
        round = 0
    return explained(error, policy, run, round, remarks.on_an_error(error, policy) or hint)


def _sizes_of(environment: Environment) -> Sizes:
    """What a class may be told before it plays."""
    sizes: dict[Meaning, Any] = {
        Meaning.ARMS: environment.arm_count,
        Meaning.HORIZON: environment.horizon,
    }
    if environment.has_features:
        sizes[Meaning.FEATURES] = environment.arm_features.copy()
    if environment.has_features or environment.has_context:
        sizes[Meaning.DIMENSION] = environment.dimension
    return sizes


def _context_reader(tape: Tape) -> Callable[[int], Floats] | None:
    """A function that gives a round's context, as a new array that the class may keep or change."""
    if not tape.environment.has_context:
        return None
    seen_in = tape.context_reader()

    def context_in(round: int) -> Floats:
        vectors, rows = seen_in(round)
        if vectors is not None:
            return np.array(vectors[0])
        indicator = np.zeros(tape.environment.dimension)
        indicator[rows] = 1
        return indicator

    return context_in


class Player:
    """One run of a class. The attributes that are declared here exist once it has `started`."""

    cls: type
    maker: Maker
    object: Any
    choose: Choose
    methods: Methods
    _update: Callable[[Any, float], Any]

    def __init__(
        self, policy: PythonPolicy, tape_key: TapeKey, board: Board, decoy: Decoy = Decoy.FIRST
    ) -> None:
        self.title = policy.own_title
        self._tape_key = tape_key
        self._decoy = decoy
        self._stand_in: StandIn | None = None
        self._own_loop: OwnLoop | None = None
        self._labels: ArmLabels | None = None
        self._wants_its_arms_back = False
        self._policy = policy
        self._tape = Tape(*tape_key)
        self._board = board
        self.arm_count = self._tape.environment.arm_count

    def with_another_decoy(self) -> "Player":
        return Player(self._policy, self._tape_key, self._board, Decoy.SECOND)

    @property
    def truths_read(self) -> list[str]:
        """The names under which the class has asked its bandit for the true means."""
        return self._stand_in.truths_read if self._stand_in else []

    @property
    def findings(self) -> list[str]:
        """Sentences on what was recognised only as the class played. Some may be empty."""
        finders = self._labels, self._stand_in
        return [each.remark for each in finders if each]

    @property
    def round(self) -> int:
        """The round that is being played, or 0 before round 1."""
        return self._board[ROUND]

    @round.setter
    def round(self, round: int) -> None:
        self._board[ROUND] = round

    @contextmanager
    def started(self) -> Iterator["Player"]:
        """A block in which the class is loaded and its object made. It leaves no trace."""
        self.round = 0
        with fresh_start(self._policy):
            with self.explaining():
                self._make_object()
            yield self

    def _make_object(self) -> None:
        policy, tape = self._policy, self._tape
        seed = int(lanes(tape.seed, tape.run, Stream.POLICY, 0)[0])
        seed_generators(seed ^ _LOADING)
        with heard_once(policy):
            self.cls = load(policy)
        seed_generators(seed)
        sizes = _sizes_of(tape.environment)
        self.maker = Maker(self.cls, policy, offered=sizes)
        roles = self.maker.roles
        if self.maker.gets(Meaning.GENERATOR):
            sizes = {**sizes, Meaning.GENERATOR: np.random.default_rng()}
        if self.maker.gets(Meaning.BANDIT, Meaning.ARM_LIST):
            sizes = {**sizes, **self._make_stand_in().offered}
        if self.maker.gets(Meaning.TABLE):
            stand_in = self._stand_in or self._make_stand_in()
            sizes = {**sizes, Meaning.TABLE: Table(stand_in, tape.environment.horizon)}
        self.object = self.maker.make(sizes)
        self._labels = ArmLabels(self.object, policy.arguments, self.arm_count)
        choose = getattr(self.object, roles.choose)
        if roles.pulls_itself:
            shift = first_round_of(choose) - 1
            self.choose = self.maker.player_of(self.object, sizes, lambda: self.round + shift)
            return
        self.methods = Methods(
            self.maker.abilities,
            sizes,
            lambda: self.round,
            _context_reader(tape),
            first_round_of(choose),
        )
        update = getattr(self.object, roles.update)
        self._wants_its_arms_back = self.maker.abilities.handing.reads_an_id_in(update)
        if roles.choose == roles.update:
            self.choose, self._update = self.methods.in_one_step(roles.choose, choose)
        else:
            self.choose = self.methods.without_arguments(roles.choose, choose)
            self._update = self.methods.with_arm_and_reward(roles.update, update)

    def _make_stand_in(self) -> StandIn:
        horizon = self._tape.environment.horizon
        self._stand_in = StandIn(self.arm_count, horizon, self.maker.abilities, self._decoy)
        if self.maker.roles.pulls_itself:
            self._own_loop = OwnLoop(self._stand_in, self._tape, self._board, self._as_arm)
        return self._stand_in

    def play_all(self, report: Report) -> Choices:
        """Play the whole run, and give its arms."""
        loop = self._own_loop
        if loop is None:
            return self.play(self._tape.environment.horizon, report, self.choose)
        with self.explaining():
            loop.play(getattr(self.object, self.maker.roles.choose), self.choose, report)
        if loop.interruption:
            raise loop.interruption
        return np.frombuffer(loop.choices, np.uint8)

    def play(self, rounds: int, report: Report, choose: Choose) -> Choices:
        """Play so many rounds from round 1, with `choose` giving each arm, and give those arms."""
        # The loop is hot, so it works on local names.
        update = self._update
        board = self._board
        count = self.arm_count
        pull = self._tape.reader()
        pulls = [0] * count
        choices = bytearray()
        for start in range(1, rounds + 1, ROUNDS_AT_ONCE):
            with self.explaining():
                for round in range(start, min(start + ROUNDS_AT_ONCE, rounds + 1)):
                    board[ROUND] = round
                    arm = told = choose()
                    if type(arm) is not int or not 0 <= arm < count:
                        arm = self._as_arm(told)
                        told = told if self._goes_back(told) else arm
                    pulls[arm] += 1
                    reward = pull(arm, pulls[arm], round)
                    update(told, WHOLE_REWARDS.get(reward, reward))
                    choices.append(arm)
            report(len(choices))
        return np.frombuffer(choices, np.uint8)

    def _goes_back(self, given: Any) -> bool:
        """Whether the method that learns is told this very answer, and not the arm's number."""
        if isinstance(given, np.ndarray):
            given = given.item()
        if isinstance(given, Arm):
            return self._wants_its_arms_back
        return not isinstance(given, int | np.integer)

    def _as_arm(self, given: Any) -> int:
        """The arm for an answer that is not a plain `int` in range, or else a `BadArm`."""
        if isinstance(given, np.ndarray) and given.size == 1:
            given = given.item()
        is_whole = isinstance(given, int | np.integer | Arm) and not isinstance(given, bool)
        if is_whole and 0 <= operator.index(given) < self.arm_count:
            return operator.index(given)
        problem = f"but an arm is a whole number from 0 to {self.arm_count - 1}"
        try:
            if self._labels and (arm := self._labels.arm_of(given)) is not None:
                return arm
        except UnfitLabel as unfit:
            problem = str(unfit)
        name = self.maker.roles.choose
        shown = quoted(given.item() if isinstance(given, np.generic) else given)
        if self._own_loop:
            raise BadPull(f"It pulled {shown}, {problem}")
        raise BadArm(getattr(self.object, name), f"{name}() gave {shown}, {problem}")

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn whatever the class raises, an exit too, into an error with its place and round."""
        try:
            yield
        except BaseException as error:
            hint = self._hint(error)
            if self._stand_in and remarks.may_come_from_a_stand_in(error, self.maker.roles):
                limits = HOW_IT_IS_READ if self.maker.gets(Meaning.TABLE) else WHAT_IT_HAS
                hint = f"{hint}. {limits}" if hint else limits
            raise _explained(error, self._policy, self._tape.run, self.round, hint) from None

    def _hint(self, error: BaseException) -> str:
        """What may be behind a fault that comes at the very start."""
        if not (hasattr(self, "maker") and self.maker.made_as) or self.round > 1:
            return ""
        if self.round == 0:
            return f"It was made as {self.maker.made_as}"
        # In round 1, the class may have a method that was meant to be called first, and was not.
        return self.maker.setup_hint or remarks.on_the_calls(error, self.maker, self._policy)

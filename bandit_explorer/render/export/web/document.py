"""Writing the web page: a section for each page, in `page.html`, with its style and its script."""

import base64
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple

from bandit_explorer.base.errors import inside
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.base.storage import PathLike, drafting
from bandit_explorer.lessons.lesson import WORDS, Lesson, Page
from bandit_explorer.lessons.markup import MarkupLine, parsed
from bandit_explorer.lessons.printing import last_beat, printed
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.compute import KnownResults
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.setup_words import describe_policy
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.export.web import plan
from bandit_explorer.render.export.web.plan import WebStep
from bandit_explorer.render.export.web.plots import Plots
from bandit_explorer.render.export.web.reel import Reel
from bandit_explorer.render.export.web.vectors import Vectors
from bandit_explorer.render.export.web.words import Typist, element
from bandit_explorer.render.prose import as_plain, has_live_numbers
from bandit_explorer.render.text_metrics import Parts
from bandit_explorer.render.theme import THEMES

_UNTITLED = "Bandit Explorer"
_COLOURS = ("paper", "panel", "ink", "muted", "rule", "accent", "alert", "caution", "success")


def write_lesson(
    lesson: Lesson,
    spec: FigureSpec,
    path: PathLike,
    progress: Progress | None = None,
    *,
    page: int | None = None,
    watch: Callable[[Snapshot, Words], None] = lambda snapshot, words: None,
    known: KnownResults | None = None,
) -> None:
    """Write a lesson as a web page. It has no notes, and nothing that the lesson never reveals.

    Args:
        spec: The theme, and whether there are legends and ghosts. The rest of it is not used.
        progress: If given, this is told the share of the work that is done. It may raise to cancel.
        page: If given, only this page is written. Pages count from 1.
        watch: This is shown each page as it stands after its last beat.
        known: The experiments in this are not run again.
    """
    report = ignore_progress if progress is None else progress
    places = range(len(lesson.pages)) if page is None else [page - 1]
    steps = plan.steps_of_lesson(lesson)
    if known is None:
        known = {}
    document = _Document(spec, known)

    def report_page(pages_done: int, halves_done: int, share: float) -> None:
        """The first half of a page's work is to compute it, and the second is to paint it."""
        report((pages_done + (halves_done + share) / 2) / len(places))

    with drafting(path) as draft:
        for pages_done, place in enumerate(places):
            beats = last_beat(lesson.pages[place])
            computing = partial(report_page, pages_done, 0)
            snapshot, words = printed(lesson, place, beats, computing, known)
            watch(snapshot, words)
            with inside(f"pages.{place + 1}"):
                name = _name_without_title(lesson, words.page)
                document.add_page(words, steps[place], partial(report_page, pages_done, 1), name)
        draft.write_bytes(document.html(lesson.title).encode())


def write_scene(
    scene: Scene,
    spec: FigureSpec,
    path: PathLike,
    progress: Progress | None = None,
    known: KnownResults | None = None,
) -> None:
    """Write a scenario as a web page that opens on a scene.

    The other arguments are those of `write_lesson`.
    """
    document = _Document(spec, {} if known is None else known)
    # A scenario's title may tell what its plots hide.
    title = "" if scene.view.hides_future else scene.scenario.title
    with drafting(path) as draft:
        document.add_scene(scene, title, ignore_progress if progress is None else progress)
        draft.write_bytes(document.html(title).encode())


class _Line(NamedTuple):
    """A line of a page's words, and when it is shown."""

    key: str  # This is "title", "caption", "question" or "answer".
    text: MarkupLine
    first_step: int  # It is shown from this step on.


class _Document:
    """Gathers the sections of a web page."""

    def __init__(self, spec: FigureSpec, known: KnownResults) -> None:
        self._spec = spec
        self._theme = THEMES[spec.theme]
        self._vectors = Vectors()
        self._known = known
        self._sections: list[str] = []

    def add_page(
        self, words: Words, steps: Sequence[WebStep], progress: Progress, name: str
    ) -> None:
        """Add the section of a lesson's page, whose `words` have the numbers of its last beat.

        The contents list it by its title, or by `name` if it has none.
        """
        page = words.page
        typist = Typist(self._vectors, self._theme, words.notation)
        lines = _lines(words)
        live = [line for line in lines if has_live_numbers(line.text.spans)]

        def typed(line: _Line, words: Words) -> str:
            write = typist.title if line.key == "title" else typist.line
            return write(line.text, words.numbers)

        def live_lines(snapshot: Snapshot) -> list[str]:
            if not live:
                return []
            words_now = words.at(snapshot)
            return [typed(line, words_now) for line in live]

        figure = ""
        if page.has_plot:
            figure = self._figure(steps, words.policy_slots, live_lines, progress)

        elements = dict.fromkeys(WORDS, "")
        for position, line in enumerate(lines):
            attributes = f'class="{line.key}" data-from="{line.first_step}"'
            if line in live and page.has_plot:
                attributes += " data-live"
            if line.key == "title":
                elements["title"] += f"<span {attributes}>{typed(line, words)}</span>\n"
            else:
                later_lines = [later.text for later in lines[position + 1 :]]
                content = typed(line, words)
                elements[line.key] += element(line.text, attributes, content, later_lines)
        body = elements["caption"] + elements["question"] + elements["answer"]
        if words.foot:
            body += f'<p class="credit">{escape(words.foot)}</p>'
        if page.title:
            name = as_plain(page.title, words.notation, words.macros)
        layout = page.layout
        title = elements["title"]
        if page.file and page.has_plot:
            body = _picture(page) + body
        elif page.file:
            figure = _picture(page)
            layout = "beside-picture" if page.caption or page.question else "picture"
            if not page.has_words:
                title = ""
        self._add_section(layout, len(steps), name, title, figure, body)

    def add_scene(self, scene: Scene, title: str, progress: Progress) -> None:
        """Add the one section of a scenario, whose words say what its policies do."""
        scenario = scene.scenario
        figure = self._figure(plan.steps_of_scene(scene), (), lambda snapshot: [], progress)
        body = "".join(
            f"<p><strong>{escape(label)}.</strong> {escape(describe_policy(policy))}</p>\n"
            for label, policy in zip(scenario.policy_labels, scenario.policies, strict=True)
        )
        if not title:
            title = _UNTITLED
        self._add_section("scenario", 1, title, escape(title), figure, body)

    def _figure(
        self,
        steps: Sequence[WebStep],
        policy_slots: tuple[int, ...],
        live_lines: Callable[[Snapshot], list[str]],
        progress: Progress,
    ) -> str:
        """A page's figure: its last plots, and the reel with which the script replaces them."""
        theme = replace(self._theme, policy_slots=policy_slots)
        parts = Parts(
            legend=self._spec.legend,
            cursor=False,
            medium="lecture",
            page_run=steps[0].scene.view.run,
        )
        new_plots = partial(Plots, self._vectors, theme, parts)
        reel = Reel(
            steps, new_plots, live_lines, self._known, progress, has_ghosts=self._spec.ghost
        )
        plots = "".join(f'<div class="plot">{svg}</div>' for svg in reel.last_plots)
        return (
            f'<figure><div class="plots">{plots}</div></figure>\n'
            f'<script type="text/plain" class="reel">{reel.packed}</script>'
        )

    def _add_section(
        self, layout: str, step_count: int, name: str, title: str, figure: str, body: str
    ) -> None:
        """Add a section. Its `name` is plain text for the contents, and the rest is HTML."""
        self._sections.append(
            f'<section data-layout="{layout}" data-steps="{step_count}" data-name="{escape(name)}">'
            f'\n<h1>{title}</h1>\n{figure}\n<div class="words">\n{body}</div>\n</section>'
        )

    def html(self, title: str) -> str:
        """The whole page. Its policy lets the browser run this one script, and fetch nothing."""
        script = _asset("page.js")
        colours = [f"--{name}: {getattr(self._theme, name)};" for name in _COLOURS]
        colours += [f"--arm-{arm}: {colour};" for arm, colour in enumerate(self._theme.arms)]
        colours.append(f"--arm-colours: {len(self._theme.arms)};")
        return Template(_asset("page.html")).substitute(
            title=escape(title if title else _UNTITLED),
            scheme="dark" if self._theme.name == "dark" else "light",
            colours=" ".join(colours),
            style=_asset("page.css"),
            definitions=self._vectors.definitions,
            sections="\n".join(self._sections),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def _name_without_title(lesson: Lesson, page: Page) -> str:
    """What the contents call a page that has no title. It is never the name of a file."""
    if page.pdf:
        return lesson.picture_name(page)
    if page.alt:
        return page.alt
    return "Picture" if page.image else "Untitled"


def _lines(words: Words) -> list[_Line]:
    """All the lines of a page that are ever projected, which its notes are not."""
    page = words.page
    lines = []
    for key in WORDS:
        counts = [len(words._replace(beats=stop).shown_lines(key)) for stop in page.stops]
        for number, text in enumerate(parsed(getattr(page, key), words.macros)):
            first_step = sum(count <= number for count in counts)
            lines.append(_Line(key, text, first_step))
    return lines


def _picture(page: Page) -> str:
    # It is imported on first use, since it loads PDFium.
    from bandit_explorer.render.export.web.pictures import picture_element

    return picture_element(page)


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")

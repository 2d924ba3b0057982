"""Taking out of a PDF the pictures that none of its pages draws.

Some programs, such as LibreOffice, give all pages one list of resources. A copy of one slide then
brings the pictures of all the others, where a student could find them. PDFium cannot edit that
list without rewriting the page's content, so pypdf does.
"""

import io
import re

from pypdf import PdfWriter
from pypdf.errors import DependencyError, PyPdfError
from pypdf.generic import DictionaryObject, NameObject, PdfObject, StreamObject

from bandit_explorer.base.errors import BanditError

_KINDS_WITH_PICTURES = ("/XObject", "/Pattern")
_NAME = re.compile(rb"/[^\s/\[\]<>(){}%]+")


def without_unused_resources(data: bytes) -> bytes:
    """A PDF in which each page, form and pattern lists only the pictures that it draws."""
    try:
        document = PdfWriter(clone_from=io.BytesIO(data))
        for page in document.pages:
            content = page.get_contents()
            _keep_named(page, b"" if content is None else content.get_data())
            _prune_streams_in(page["/Resources"])
        result = io.BytesIO()
        document.write(result)
    except (PyPdfError, DependencyError, NotImplementedError, RecursionError):
        raise BanditError("has a slide that cannot be printed; export the PDF again") from None
    return result.getvalue()


def _prune_streams_in(resources: PdfObject) -> None:
    """Prune the resources of each form and pattern that some `resources` lead to."""
    waiting: list[PdfObject | None] = [resources]
    seen: dict[int, PdfObject] = {}  # Keeping each item keeps its `id` from being used again.
    while waiting:
        item = waiting.pop()
        if not isinstance(item, DictionaryObject) or id(item) in seen:
            continue
        seen[id(item)] = item
        if isinstance(item, StreamObject) and "/Resources" in item:
            _keep_named(item, item.get_data())
        waiting += [value.get_object() for value in item.values()]


def _keep_named(owner: DictionaryObject, content: bytes) -> None:
    """Give a page, a form or a pattern resources of its own, with the pictures that it names."""
    resources = DictionaryObject(_table_in(owner, "/Resources"))
    names = _names_in(content)
    forms = _table_in(resources, "/XObject")
    waiting = list(names)
    while waiting:
        form = _table_in(forms, waiting.pop())
        if isinstance(form, StreamObject) and _borrows_resources(form):
            more_names = _names_in(form.get_data()) - names
            names |= more_names
            waiting += more_names
    for kind in _KINDS_WITH_PICTURES:
        listed = _table_in(resources, kind).items()
        used = {name: value for name, value in listed if name in names}
        resources[NameObject(kind)] = DictionaryObject(used)
    owner[NameObject("/Resources")] = resources


def _borrows_resources(stream: StreamObject) -> bool:
    """Whether a stream is a form that uses the resources of whatever draws it."""
    return stream.get("/Subtype") == "/Form" and "/Resources" not in stream


def _names_in(content: bytes) -> set[str]:
    """The names in a page's or a form's instructions. A few more, from its text, do no harm."""
    return {
        NameObject.unnumber(name).decode(errors="replace") for name in set(_NAME.findall(content))
    }


def _table_in(table: DictionaryObject, key: str) -> DictionaryObject:
    """The table under a key. It is empty if there is none."""
    value = table[key].get_object() if key in table else None
    return value if isinstance(value, DictionaryObject) else DictionaryObject()

"""A PDF of slides, read by PDFium.

PDFium is not thread-safe, so every call holds one lock, and closes what it has opened instead of
leaving that to the garbage collector. Its form environment is never started, and so no script or
form in a PDF runs.
"""

import io
import itertools
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_PAGES
from bandit_explorer.base.progress import Progress
from bandit_explorer.lessons.decks import SlideMark, marks_of, short_digest

_LOCK = threading.RLock()
_MARKER_REACH = 2048  # A PDF's first and last markers lie within so many bytes of its ends.
_THUMBNAIL_SIDE = 24  # A slide with no words is known by a picture of this many pixels a side.
_WHITE = (255, 255, 255, 255)
_ENCRYPTED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_DAMAGED = "is damaged; compile or export it again"


class Pdf:
    """One version of a PDF. It is held in memory, so that its file is free to be compiled again.

    Pages count from 1.
    """

    def __init__(self, data: bytes) -> None:
        if b"%PDF-" not in data[:_MARKER_REACH]:
            raise BanditError("is not a PDF file")
        # PDFium would take the first part of a file for a whole one with fewer slides.
        if b"%%EOF" not in data.rstrip(b"\0")[-_MARKER_REACH:]:
            raise BanditError("is damaged, or is still being written: its end is missing")
        self.data = data
        self.digest = short_digest(data)
        self._texts: dict[int, str] = {}
        with self._document() as document:
            self.page_count = len(document)
            if self.page_count > MAX_PAGES:
                raise BanditError(f"has {self.page_count:,} pages, and the limit is {MAX_PAGES}")
            self._sizes = [document.get_page_size(place) for place in range(self.page_count)]

    @contextmanager
    def _document(self) -> Iterator[pdfium.PdfDocument]:
        """Open the document for one task. An open one would keep all that it has ever parsed."""
        try:
            with _LOCK, closing(pdfium.PdfDocument(self.data)) as document:
                yield document
        except pdfium.PdfiumError as error:
            if error.err_code in _ENCRYPTED:
                raise BanditError("is encrypted; save a copy that needs no password") from None
            raise BanditError(_DAMAGED) from None

    def size(self, number: int) -> tuple[float, float]:
        """A page's width and height in points. It raises if there is no such page."""
        if number > self.page_count:
            raise BanditError(f"has no page {number}; its last is {self.page_count}")
        width, height = self._sizes[number - 1]
        return width, height

    def pixels(self, number: int, width: int, height: int) -> bytes:
        """A page on white, stretched to a size. Each pixel is blue, green, red and a spare byte."""
        with self._document() as document:
            return _pixels(document, number, width, height)

    def text(self, number: int) -> str:
        """The words within a page's edges. Beamer keeps those of later overlays outside them."""
        if number not in self._texts:
            with self._document() as document:
                self._texts[number] = _text(document, number)
        return self._texts[number]

    @cached_property
    def marks(self) -> tuple[SlideMark, ...]:
        """The mark by which each slide is known again."""
        with self._document() as document:
            texts = [_text(document, number) for number in range(1, self.page_count + 1)]
            self._texts = dict(enumerate(texts, 1))
            marks = []
            for number, mark in enumerate(marks_of(texts), 1):
                if mark is None:
                    thumbnail = _pixels(document, number, _THUMBNAIL_SIDE, _THUMBNAIL_SIDE)
                    mark = SlideMark(short_digest(thumbnail))
                marks.append(mark)
        return tuple(marks)

    @cached_property
    def frames(self) -> tuple[int, ...]:
        """For each page, the number of the first page of its frame.

        Beamer gives all the overlays of a frame one page label. A frame that is not counted has
        the label of the one before it too, so the headings must also agree.
        """
        with self._document() as document:
            labels = [document.get_page_label(place) for place in range(self.page_count)]
        names = [(label, mark.heading) for label, mark in zip(labels, self.marks, strict=True)]
        firsts: list[int] = []
        for place, label in enumerate(labels):
            is_overlay = place > 0 and bool(label) and names[place] == names[place - 1]
            firsts.append(firsts[-1] if is_overlay else place + 1)
        return tuple(firsts)

    def placed(
        self, number: int, sheet: int, left: float, top: float, width: float
    ) -> "PlacedSlide":
        """One of its pages at a place in a printed deck."""
        return PlacedSlide(self, number, sheet, left, top, width)

    def copy_as_forms(self, numbers: list[int], target: pdfium.PdfDocument) -> None:
        """Append one page to `target`, on which each of these pages is a form object.

        Copying them together lets them share their fonts and pictures. A form has no links or
        scripts. The lock must be held.
        """
        with closing(pdfium.PdfDocument(self._excerpt(numbers))) as chosen:
            columns = len(numbers) + 1  # With one column, PDFium would make no form.
            row = raw.FPDF_ImportNPagesToOne(chosen, columns, 1, columns, 1)
            if not row:
                raise BanditError(_DAMAGED)
            with closing(pdfium.PdfDocument(row)) as forms:
                target.import_pages(forms)

    def _excerpt(self, numbers: list[int]) -> bytes:
        """A PDF of these pages as they are to be printed, with no picture of any other page."""
        excerpt = io.BytesIO()
        with self._document() as document, closing(pdfium.PdfDocument.new()) as chosen:
            chosen.import_pages(document, [number - 1 for number in numbers])
            for number in range(1, len(numbers) + 1):
                _draw_annotations_in(chosen, number)
            chosen.save(excerpt)
        if len(set(numbers)) == self.page_count:
            return excerpt.getvalue()
        # It is imported on first use, since most printed lessons have all their slides.
        from bandit_explorer.io.pictures.unused_resources import without_unused_resources

        return without_unused_resources(excerpt.getvalue())


def _draw_annotations_in(document: pdfium.PdfDocument, number: int) -> None:
    """Make a page's printable annotations, such as ink and highlights, a part of its content."""
    with closing(document[number - 1]) as page:
        kinds = set()
        for position in range(raw.FPDFPage_GetAnnotCount(page)):
            annotation = raw.FPDFPage_GetAnnot(page, position)
            kinds.add(raw.FPDFAnnot_GetSubtype(annotation))
            raw.FPDFPage_CloseAnnot(annotation)
        if kinds - {raw.FPDF_ANNOT_LINK}:
            _pixels(document, number, 1, 1)  # Rendering gives a look to those that state none.
            raw.FPDFPage_Flatten(page, raw.FLAT_PRINT)


def _pixels(document: pdfium.PdfDocument, number: int, width: int, height: int) -> bytes:
    with (
        closing(document[number - 1]) as page,
        closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRx)) as bitmap,
    ):
        bitmap.fill_rect(_WHITE, 0, 0, width, height)
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, raw.FPDF_ANNOT)
        return bytes(bitmap.buffer)


def _text(document: pdfium.PdfDocument, number: int) -> str:
    with closing(document[number - 1]) as page, closing(page.get_textpage()) as words:
        return str(words.get_text_bounded())


class PlacedSlide(NamedTuple):
    """A slide's place in a printed deck. Lengths are points from the sheet's top left corner."""

    pdf: Pdf
    number: int
    sheet: int  # This counts from 0.
    left: float
    top: float
    width: float


def with_slides(printed: bytes, slides: Sequence[PlacedSlide], progress: Progress) -> bytes:
    """A PDF with slides of other PDFs put on its sheets, as vectors and with their text."""
    done = itertools.count(1)

    def report_slide() -> None:
        # Reporting may repaint the window, which may wait for a thread that wants the lock.
        _LOCK.release()
        try:
            progress(next(done) / len(slides))
        finally:
            _LOCK.acquire()

    by_pdf: dict[Pdf, list[PlacedSlide]] = defaultdict(list)
    for slide in slides:
        by_pdf[slide.pdf].append(slide)
    with _LOCK, closing(pdfium.PdfDocument(printed)) as deck:
        spare_sheet = len(deck)
        for pdf, placed in by_pdf.items():
            pdf.copy_as_forms([slide.number for slide in placed], deck)
            _hand_out_forms(deck, spare_sheet, placed, report_slide)
            deck.del_page(spare_sheet)
        result = io.BytesIO()
        deck.save(result)
    return result.getvalue()


def _hand_out_forms(
    deck: pdfium.PdfDocument,
    spare_sheet: int,
    placed: list[PlacedSlide],
    report_slide: Callable[[], None],
) -> None:
    """Move each form of the spare sheet to its slide's place."""
    with closing(deck[spare_sheet]) as spare:
        forms = list(spare.get_objects(max_depth=1))
        for form, slide in zip(forms, placed, strict=True):
            width, height = slide.pdf.size(slide.number)
            scale = slide.width / width
            with closing(deck[slide.sheet]) as sheet:
                bottom = sheet.get_height() - slide.top - scale * height
                spare.remove_obj(form)
                form.set_matrix(pdfium.PdfMatrix(scale, 0, 0, scale, slide.left, bottom))
                sheet.insert_obj(form)
                sheet.gen_content()
            report_slide()

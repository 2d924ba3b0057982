"""Names in any language compile in a bare article."""

import shutil
import subprocess

import pytest
from pypdf import PdfReader

from bandit_explorer.io.exports.latex_text import escaped


def test_what_the_default_encoding_lacks_is_set_in_one_that_has_it():
    assert escaped("Bę") == r"{B{\fontencoding{T1}\selectfont\k{e}}}"
    assert escaped("a\N{NON-BREAKING HYPHEN}b\N{NO-BREAK SPACE}c") == r"{a\mbox{-}b~c}"


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex")
def test_pdflatex_sets_every_latin_letter_and_sign(tmp_path):
    codes = [*range(0x20, 0x250), *range(0x370, 0x460), *range(0x1E00, 0x1F00)]
    names = ["« Oui »", "„Ja“", "Będzie", "e\N{NON-BREAKING HYPHEN}mail", "șệ"]
    names += map(chr, [*codes, *range(0x2000, 0x2270)])
    body = "\n\n".join(map(escaped, names))
    source = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "names.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "names"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-500:]
    assert "e-mail" in PdfReader(tmp_path / "names.pdf").pages[0].extract_text()

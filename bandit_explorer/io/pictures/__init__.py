"""The files that a lesson's pages show: PDFs of slides, and pictures."""

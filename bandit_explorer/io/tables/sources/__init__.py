"""The rows of cells in a text, a workbook or a DataFrame."""

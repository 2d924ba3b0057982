"""The widgets that show a drawing: the arms, the chart, and a page's words and picture."""

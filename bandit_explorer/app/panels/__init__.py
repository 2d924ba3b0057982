"""The parts of the window: editors, the chart's panel, the plots and the transport."""

"""What is drawn inside the plot of the arms view. `marks` gives the order of the layers."""

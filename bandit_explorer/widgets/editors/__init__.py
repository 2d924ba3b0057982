"""The editors of declared parameters: fields, sliders, and the forms that hold them."""

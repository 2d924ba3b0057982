"""How a field of the view state is declared, and the fields that have values of their own kind."""

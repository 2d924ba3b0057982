"""The policies, in a folder or a file for each family of the Add menu. `registry` lists them."""

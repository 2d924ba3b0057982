"""The policies, a file for each or for close kin. `registry` lists them."""

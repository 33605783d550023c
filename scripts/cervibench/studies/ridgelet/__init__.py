"""Srinivasan et al., Diagnostics 13(3) 548, 2023: equalisation, ridgelets and texture, into a network."""

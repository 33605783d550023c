"""Aguilar-Santiago et al., Applied Sciences 13(14) 8292, 2023: five texture spectra and two classifiers."""

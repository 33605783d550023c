"""Amole and Osalusi, ASTESJ 3(4), 2018: GLCM features of Pap-smear nuclei, into an SVM and a k-NN."""

"""The methods that belong to no paper: controls, general classifiers, the reference method and the user's own."""

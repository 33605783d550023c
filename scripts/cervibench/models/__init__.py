"""Models, each a scikit-learn estimator."""

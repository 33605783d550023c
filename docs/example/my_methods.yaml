features:
  quantiles:
    function: my_features.py:colour_quantiles
    settings: { steps: 7 }
methods:
  my_forest:
    features: [quantiles, glcm]
    estimator: sklearn.ensemble:ExtraTreesClassifier
    settings: { n_estimators: 50 }

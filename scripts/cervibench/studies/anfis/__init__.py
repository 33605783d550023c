"""PMC6318403: registration, texture features and an ANFIS, then segmentation by threshold."""

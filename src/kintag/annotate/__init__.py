"""Annotators: scikit-learn estimators from pixels to tags."""

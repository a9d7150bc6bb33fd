"""A station's SVM, and choosing songs by its scores."""

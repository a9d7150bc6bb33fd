"""Measurements of the product's own code on temporary libraries."""

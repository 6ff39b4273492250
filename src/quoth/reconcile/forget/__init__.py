"""Forgetting: erasing words, following them to wherever else they went, and keeping them from coming back."""

"""Fits the weights of retrieval, and scores each labelled set with that set left out of the fit."""

"""Stackfold: a log viewer that shows what failed in C++, CUDA and ML programs."""

__version__ = "0.1.0"

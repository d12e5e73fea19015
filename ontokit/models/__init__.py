"""Pretrained models and lexicons that several stages use."""

"""Pretrained networks: finding their files, and running them."""

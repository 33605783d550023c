"""Segmentation: plain functions from pictures to boolean masks."""

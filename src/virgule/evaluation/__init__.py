"""Scoring restored text against a reference."""

"""Engines take words and give per-word scores."""

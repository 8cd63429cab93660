"""Restores one field across a data set, shard by shard, here or on Ray."""

"""Finding, building, caching and validating models."""

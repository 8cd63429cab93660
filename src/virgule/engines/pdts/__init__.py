"""PDTS (Alshanqiti et al. 2022): marks from a masked language model, with no training."""

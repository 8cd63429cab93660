"""One module for each step of a decision. `pipeline/decide.py` runs them in order."""

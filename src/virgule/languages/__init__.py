"""The table of languages, and all that is particular to one: signs, case and detection."""

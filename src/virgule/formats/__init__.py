"""File formats. Each reader gives the spoken words with their times, and takes edits back."""

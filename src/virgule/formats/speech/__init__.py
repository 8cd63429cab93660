"""The spoken text of a file, with its times and speakers and the way back to its bytes."""

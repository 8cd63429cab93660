"""Words, labels, edits and languages, shared by training, evaluation and inference."""

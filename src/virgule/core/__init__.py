"""The records that every stage shares: documents, words, labels, drafts and edits."""

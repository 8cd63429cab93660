"""Small tools that know nothing of text: storage, threads, progress and extras."""

"""Changes words when a user asks for it: one module for each kind of rewrite."""

"""The HTTP and WebSocket front end, and its page."""

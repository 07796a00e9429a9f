"""What the service does, whichever way it is reached: it takes runs in, and its workers see them through."""

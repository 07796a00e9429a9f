"""The other ways to deliberate. Each is one function over a `Forum`; `graph` is the jury itself as a Flow."""

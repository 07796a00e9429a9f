"""The outside world: models, documents, configuration and the run store."""

"""The pull request and pre-commit gate."""

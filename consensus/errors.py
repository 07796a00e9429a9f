"""The error tree. Every message is written for the person who has to fix the cause."""


class JuryError(Exception):
    """Base of every error that Design Jury raises on purpose."""


class InputError(JuryError, ValueError):
    """Bad input or configuration, refused before any model call."""


class StoreError(JuryError):
    """The run store could not be read or written."""


class ModelError(JuryError):
    """A model gave no usable reply."""

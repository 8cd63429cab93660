"""What Virgule raises and warns about."""


class VirguleError(Exception):
    """A failure that the user can mend; its message names the cause."""


class InputError(VirguleError, ValueError):
    """Text, a file or an option cannot be used."""


class ModelError(VirguleError):
    """A model cannot be found, built or read."""


class UntrainedLanguageWarning(UserWarning):
    """The model saw no text of this language in training."""

"""Settings that hold several names."""


def as_tuples(settings: object, *names: str) -> None:
    """Let these fields be given as a list or as one name, which is not to be taken letter by letter."""
    for name in names:
        if (value := getattr(settings, name)) is not None:
            object.__setattr__(settings, name, (value,) if isinstance(value, str) else tuple(value))

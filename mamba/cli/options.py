"""What the commands' options share."""


def comma_list(*values: str) -> list[str]:
    """The items of an option such as `--types A,B`, which may be repeated."""
    return [item.strip() for item in ",".join(values).split(",") if item.strip()]

from typing import Any

from django.contrib.auth.password_validation import CommonPasswordValidator


class UncommonPassword(CommonPasswordValidator):
    """Reads Django's list when a password is chosen, instead of holding its 2 MB for good."""

    def __init__(self) -> None:
        pass

    def validate(self, password: str, user: Any = None) -> None:
        CommonPasswordValidator().validate(password, user)

"""As `extras.py`, for what `client.py` needs. That module cannot import the other, whose machinery uses it."""

from ctxport.core.http.stored_token import stored_token

__all__ = ["stored_token"]

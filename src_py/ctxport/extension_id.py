"""The extension's fixed id. Chrome derives it from a public key; an unpacked extension needs no private half."""

import base64
import hashlib

PUBLIC_KEY = (
    "MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAih4EoHdAjAjE/zTD6sIa/j+8eVqXnTHmlr5y+dKVY0fAothFPO8MM7"
    "L0WE6XV6fr2/n77Mz8gSTEDuuUC2EZ/JtUw8Y5u13l34nKpa4uXsFNGz01CxDQv9HP7mi15s+C1wPfcagMFqi3R2q3fiQVwCy0"
    "R9/GA29PPCc4RVnx/kWelNyzZlt5oeWKnDVpEZzo5lJ7wDeEjaq3zFknR8/CW7gxZMfq1lFM3EXNBKFnH+hcsf2Rswxa0ZQS5y"
    "YqAatm7VDHBB8uv5OiThw+pp/RqbQS9aFvX5oKiEkIP3+5feYKiqJET3/52b7feodrr+zRCs+fafjdiDJa7BKP9dB6CwIDAQAB"
)
_DIGEST = hashlib.sha256(base64.b64decode(PUBLIC_KEY)).hexdigest()[:32]
EXTENSION_ID = _DIGEST.translate(str.maketrans("0123456789abcdef", "abcdefghijklmnop"))

"""An estimate of a text's tokens, without a tokenizer's megabytes of vocabulary."""

from ctxport.core.boundary import Regex, floor, utf16_length

# What a match costs, in hundredths of a token. docs/formats.md says how these were fitted.
_COSTS = [
    (Regex(r"[A-Z]?[a-z]+|[A-Z]+"), 100),
    (Regex(r"\d{1,3}"), 130),
    (Regex(r"[!-/:-@\[-`{-~]+"), 90),
    (Regex(r"[\u2e80-\ud7ff\uf900-\uffef]"), 80),
    (Regex(r"[\x80-\u2e7f\ud800-\udfff]"), 40),
]
_ASTRAL = Regex(r"[^\x00-\uffff]")
_WINDOWS = 64
_WINDOW = 256


def estimate_tokens(text: str) -> int:
    length = utf16_length(text)
    if length == 0:
        return 0
    if length != len(text):
        # Two symbols for each emoji, so that CPython cuts the same sample as the browser.
        text = _ASTRAL.sub(text, "\u2603\u2603")
    sample = _sample(text)
    cost = sum([len(pattern.find_all(sample)) * hundredths for pattern, hundredths in _COSTS])
    return max(1, floor(cost / len(sample) * length / 100 + 0.5))


def _sample(text: str) -> str:
    stride = len(text) // _WINDOWS
    if stride <= _WINDOW:
        return text
    # Uneven steps, lest a text that repeats be met at the same spot each time.
    starts = [index * stride + (stride - _WINDOW) * (index * 37 % _WINDOWS) // _WINDOWS for index in range(_WINDOWS)]
    return "".join([text[start : start + _WINDOW] for start in starts])

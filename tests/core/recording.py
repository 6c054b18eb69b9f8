"""Records, as both runtimes write and read them."""

from ctxport.core.errors import CtxPortError
from ctxport.core.record import from_record, to_record
from ctxport.core.runtime.boundary import parse_json, to_json


def write_all(conversations):
    return [to_json(to_record(conversation)) for conversation in conversations]


def read_all(texts):
    return [_read(text) for text in texts]


def _read(text):
    try:
        return from_record(parse_json(text))
    except CtxPortError as error:
        return str(error)

"""An import path that released sites use."""

from ctxport.core.runtime.boundary import Match as Match
from ctxport.core.runtime.boundary import Regex as Regex
from ctxport.core.runtime.boundary import decode_component as decode_component
from ctxport.core.runtime.boundary import encode_component as encode_component
from ctxport.core.runtime.boundary import field as field
from ctxport.core.runtime.boundary import floor as floor
from ctxport.core.runtime.boundary import is_pending as is_pending
from ctxport.core.runtime.boundary import iso_time as iso_time
from ctxport.core.runtime.boundary import parse_json as parse_json
from ctxport.core.runtime.boundary import parse_time as parse_time
from ctxport.core.runtime.boundary import spawn as spawn
from ctxport.core.runtime.boundary import to_json as to_json
from ctxport.core.runtime.boundary import utf16_length as utf16_length

"""An import path that released sites use."""

from ctxport.core.manifest.conditions import any_holds as any_holds
from ctxport.core.manifest.conditions import first_capture as first_capture
from ctxport.core.manifest.conditions import holds as holds
from ctxport.core.manifest.conditions import is_permitted as is_permitted
from ctxport.core.manifest.conditions import matches_any as matches_any
from ctxport.core.manifest.conditions import own_hosts as own_hosts
from ctxport.core.manifest.conditions import pattern as pattern
from ctxport.core.manifest.conditions import plain_https_host

host_of = plain_https_host

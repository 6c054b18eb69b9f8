"""Conversations that are read from HTML. See `content/reading.py` for when."""

from ctxport.content.page_reader.fetched_page import read_fetched
from ctxport.content.page_reader.open_page import read_open

read_fetched_page = read_fetched
read_open_page = read_open

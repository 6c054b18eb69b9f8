"""Portable: a folder of chats, as the export and `ctxport convert` both keep it."""

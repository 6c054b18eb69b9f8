"""Runs in Chromium."""

from ctxport.browser.window import win
from ctxport.pages.export.zip_file import pack, zip_blob


async def many_entries(count):
    packed = await pack("", "héllo", "")
    blob = zip_blob([packed | {"path": f"文件 {number}"} for number in range(count)])
    data = await win.Reflect.construct(win.Response, [blob]).bytes()
    return data.toBase64()

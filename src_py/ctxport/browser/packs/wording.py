"""What is wrong with a pack, in the user's language."""

from ctxport.browser.i18n import t
from ctxport.core.packs import Standing


def fault_texts(standing: Standing) -> list[str]:
    """Each starts with its field."""
    texts = []
    for found in standing["faults"]:
        words = t("fault_" + found["code"], *found["args"])
        texts.append(t("packs_field_fault", found["field"], words) if found["field"] else t("packs_text_fault", words))
    return texts

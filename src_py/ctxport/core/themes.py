"""A theme for a site that is grey but for one accent."""

from ctxport.core.manifest import Theme


def theme_of(on_light: str, on_dark: str) -> Theme:
    """The accent for each mode. The first carries white text, the second near-black."""
    return {
        "light": {
            "primary": on_light,
            "primary_foreground": "#ffffff",
            "secondary": "#ececec",
            "secondary_foreground": "#171717",
        },
        "dark": {
            "primary": on_dark,
            "primary_foreground": "#171717",
            "secondary": "#3f3f3f",
            "secondary_foreground": "#f3f3f3",
        },
    }

"""Working a site's message box from outside, whichever editor it is."""

"""What "Check this site" finds out. Only its on-demand part imports this."""

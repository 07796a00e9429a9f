"""Ways in and out: the command line and reports."""

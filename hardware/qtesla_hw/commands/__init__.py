"""One module for each command of `qtesla-hw`."""

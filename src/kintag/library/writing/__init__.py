"""Writing a library's tags to its files, with a journal from which to undo it."""

"""Tags as words: their spelling, their hierarchy and the vocabulary that they form."""

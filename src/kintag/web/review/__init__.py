"""The page of `kintag review`."""

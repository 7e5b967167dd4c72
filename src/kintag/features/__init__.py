"""Photos as numbers: the embedding, the classic descriptors, distances and neighbours."""

"""Collections: photos with their tags, and the tables and benchmarks that hold them."""

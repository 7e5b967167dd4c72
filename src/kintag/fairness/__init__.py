"""Fair collections: auditing, crawling, building, and aspects."""

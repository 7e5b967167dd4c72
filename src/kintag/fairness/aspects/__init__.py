"""The grouping study of the fair-collections paper (section 4.3): from workers to aspects."""

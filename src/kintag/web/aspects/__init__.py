"""The pages of a grouping study: the workers' and the organiser's."""

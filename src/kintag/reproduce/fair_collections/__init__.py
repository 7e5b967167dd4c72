"""Collections for Automatic Image Annotation and Photo Tag Recommendation (McParlane et al.)."""

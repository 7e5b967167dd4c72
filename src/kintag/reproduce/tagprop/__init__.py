"""Image Annotation with TagProp on the MIRFLICKR Set (Verbeek et al., MIR 2010)."""

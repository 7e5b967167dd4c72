"""SigLIP 2, the image-text model, as ONNX graphs built straight from its tensors."""

"""SigLIP 2, the image-text model, as int8 ONNX graphs built straight from its tensors."""

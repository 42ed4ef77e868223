"""What every network shares: TensorFlow, the training loop, folds, and serving from ONNX."""

"""Training. The only part of Virgule that imports PyTorch."""

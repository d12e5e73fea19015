"""DeBERTa classifiers that train and score fast. `classifier` and `training` import torch: import them late."""

"""DeBERTa classifiers that train and score fast. Most of these modules import torch: import them late."""

"""The bounds of the latent space model."""

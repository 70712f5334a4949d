"""Training crops, synthetic damage and painted examples."""

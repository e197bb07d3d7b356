"""SavedModel export, and running an export locally or on TF Serving."""

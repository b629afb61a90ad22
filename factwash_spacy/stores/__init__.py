"""The gate in front of memory stores."""

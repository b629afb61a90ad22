"""Many writes at once: bench and audit."""

"""AggMapNet's convolutions on a CPU, without the products that are known to be zero."""

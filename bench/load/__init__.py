"""`make bench`: the real bot under load, beside two baselines measured in the same run."""

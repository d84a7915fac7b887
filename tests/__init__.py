import gc

gc.set_threshold(500_000)  # Until the tests have been collected.

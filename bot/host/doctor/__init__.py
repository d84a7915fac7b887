"""`bubkiss doctor`: what stands between a host and a working bot. It only ever looks."""

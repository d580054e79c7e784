"""What the tests share: the real programs, engines to run them on, and clients of our own."""

"""What each site generator publishes from its sources, and at which address."""

"""Language models, through their providers' SDKs, which are imported only when needed."""

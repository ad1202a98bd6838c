"""What a run says about its models, and the files that show it."""

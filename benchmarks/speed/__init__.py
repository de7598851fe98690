"""Speed and memory, as ratios to baselines that are measured in the same run."""

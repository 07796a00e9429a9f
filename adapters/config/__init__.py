"""agents.yaml, tasks.yaml and the options of a run, validated before any model is called."""

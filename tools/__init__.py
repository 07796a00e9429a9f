"""CrewAI tools: the arbiter, delegation and evidence."""

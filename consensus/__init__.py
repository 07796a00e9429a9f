"""Pure rules and types: no I/O and no CrewAI."""

"""Finding damage: the detector, the learner that dabs teach, and the tools that take one thing."""

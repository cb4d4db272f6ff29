"""The instructor's tool: builds the assignments and grades them through nbgrader."""

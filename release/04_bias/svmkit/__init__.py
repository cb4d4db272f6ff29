"""What the lessons give a student: checks, plots and data sets. It holds no solver."""

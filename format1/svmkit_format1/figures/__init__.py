"""The figures, one module a lesson. No lesson imports the module of another."""

"""The visible checks, one module a lesson. No lesson imports the module of another."""

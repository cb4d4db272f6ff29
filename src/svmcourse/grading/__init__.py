"""From a submitted notebook to the gradebook: repair, a confined run, the checks."""

"""The data sets, one module a lesson that needs one."""

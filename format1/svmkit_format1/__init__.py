"""The lesson code of format 1, which `svmkit` offers under its old names. Never edit it."""

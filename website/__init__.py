"""Builds the workbench as a folder of static files. `docs/hosting.md` explains it."""

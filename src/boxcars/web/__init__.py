"""The server and the workbench page. Needs the extra `web`."""

"""Each command is the `command` in the module of its name, which is imported only if it is run."""

COMMANDS = ("odds", "roll", "simulate", "ask", "army", "examples", "batch", "troll", "serve")

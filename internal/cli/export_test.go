package cli

// Commands names the rows of the table of commands.
var Commands = commandNames(commands)

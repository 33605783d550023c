"""What the Snakefile and the rules call. Only the command imports this too."""

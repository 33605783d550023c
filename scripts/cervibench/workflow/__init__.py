"""What the Snakefile and the rules call. Nothing else imports this."""

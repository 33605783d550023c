"""The parts of `models.finetune`."""

"""Prints config/schema.yaml."""

import yaml

from cervibench.workflow.configuration import settings_type

if __name__ == "__main__":
    print("# The JSON schema of the settings, defaults included. `make generated` writes it from their types.")
    print(yaml.safe_dump(settings_type().model_json_schema(), default_flow_style=None, width=120), end="")

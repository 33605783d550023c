"""The `cervibench` command."""

import argparse
import os
import shlex
import sys
from pathlib import Path

from cervibench.errors import InputError
from cervibench.workflow.config_files import check_config_files

PACKAGE = Path(__file__).parent
# A wheel holds the workflow inside the package; a clone holds the package inside the workflow.
HOME = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
# The commands that are Snakemake, each with its arguments.
PRESETS = {
    "run": [],
    "demo": ["--configfile", str(HOME / "config" / "demo.yaml"), "--cores", "all"],
    "check": ["check", "--quiet", "all", "--cores", "all"],
}


def main() -> None:
    parser = argparse.ArgumentParser(
        "cervibench", description="Cervical-image methods on equal terms. For research, not diagnosis."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run the workflow in this folder; all arguments go to Snakemake", add_help=False)
    commands.add_parser(
        "demo", help="run every study on phantoms, into results/demo; arguments go to Snakemake", add_help=False
    )
    commands.add_parser(
        "check", help="read the data, fit nothing, and say what was understood; takes --configfile", add_help=False
    )
    init = commands.add_parser("init", help="write a starter config for your own data")
    init.add_argument("file", nargs="?", type=Path, default=Path("cervibench.yaml"), help="default: %(default)s")
    init.add_argument("--from", dest="data", type=Path, metavar="SHEET_OR_FOLDER", help="fit the settings to this data")
    predict = commands.add_parser("predict", help="score new images with a saved model")
    predict.add_argument("model", type=Path, help="a .cervibench file")
    predict.add_argument("images", nargs="+", type=Path, help="pictures, folders of pictures, or sheets")
    predict.add_argument("--out", required=True, type=Path, help="the CSV file to write")
    predict.add_argument("--trust", action="store_true", help="allow a model that names a user's own code")
    predict.add_argument(
        "--positive",
        nargs="+",
        default=[],
        metavar="LABEL",
        help="for metrics: the sheet's labels that count as disease",
    )
    for role in ("label", "patient"):
        predict.add_argument(f"--{role}", metavar="HEADING", help=f"for metrics: the sheet's column of {role}s")

    command, *rest = sys.argv[1:] or [""]
    try:
        if command in PRESETS:
            _snakemake(PRESETS[command], rest)
        arguments = parser.parse_args()
        if command == "init":
            _init(arguments.file, arguments.data)
        else:
            os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
            from cervibench.saved import prediction

            columns = {role: vars(arguments)[role] for role in ("label", "patient") if vars(arguments)[role]}
            files = (arguments.model, arguments.images, arguments.out)
            table = prediction.predict(*files, arguments.trust, arguments.positive, columns)
            print(f"Wrote {len(table)} row(s) to {arguments.out}. For research, not diagnosis.")
    except (InputError, OSError) as error:
        sys.exit(f"cervibench: {error}")


def _snakemake(ours: list[str], arguments: list[str]) -> None:
    """Become Snakemake. Of an option given twice it takes the last, so the user's arguments come after ours."""
    check_config_files(arguments)
    if "--profile" in arguments[:-1]:
        at = arguments.index("--profile") + 1
        if not Path(arguments[at]).exists() and (HOME / arguments[at]).is_dir():
            arguments[at] = str(HOME / arguments[at])
    os.execv(
        sys.executable, [sys.executable, "-m", "snakemake", *ours, "--snakefile", str(HOME / "Snakefile"), *arguments]
    )


def _init(file: Path, data: Path | None) -> None:
    if file.exists():
        raise InputError(f"{file} exists already; name another file")
    if data:
        from cervibench.workflow.starter import settings_for

        text = settings_for(data)
        print(text)
    else:
        text = (HOME / "config" / "starter.yaml").read_text("utf-8")
    file.write_text(text, "utf-8")
    print(f"Wrote {file}. Edit it, then: cervibench check --configfile {shlex.quote(str(file))}")

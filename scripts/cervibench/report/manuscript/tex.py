"""The tables as a LaTeX document."""

import re
from collections.abc import Sequence

from cervibench.figures import fonts
from cervibench.figures.latex import Paper, latex_table
from cervibench.report.manuscript.tables import Captioned

A4 = Paper(483, 720)  # within margins of 2 cm
# What pdfLaTeX sets without a further package.
BEYOND_LATIN = re.compile(r"[^\x00-\x7f¡¿°±·À-ÏÑ-Ýß-ïñ-ýÿĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹ-ž—…]")


def document(tables: Sequence[Captioned]) -> str:
    body = []
    for number, each in enumerate(tables):
        body += [r"\clearpage"] if (number and each.topic != tables[number - 1].topic) or number % 8 == 7 else []
        body.append(latex_table(each.table, each.caption, each.marks, A4))
    lines = [
        r"\documentclass{article}",
        r"\usepackage[a4paper,margin=2cm]{geometry}",
        r"\usepackage{booktabs}",
        *_for_other_scripts(frozenset(BEYOND_LATIN.findall("".join(body)))),
        r"\begin{document}",
        *body,
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def _for_other_scripts(characters: frozenset[str]) -> list[str]:
    if not characters:
        return []
    families = ", ".join(f'"{family}:mode=harf;"' for family in fonts.cover(characters).files)
    return [
        "% Some labels need LuaLaTeX and these fonts. pdfLaTeX prints the number of each such character in its place.",
        r"\ifdefined\Umathchar",
        r"  \usepackage{fontspec}\tracinglostchars=3",
        r"  \ifdefined\directlua",
        r"    \usepackage[english,bidi=basic]{babel}",
        rf'    \directlua{{luaotfload.add_fallback("labels", {{{families}}})}}',
        r"    \setmainfont{Latin Modern Roman}[RawFeature={fallback=labels}]",
        r"  \fi",
        r"\else",
        *(
            rf"  \DeclareUnicodeCharacter{{{ord(each):04X}}}{{\allowbreak{{\tiny[{ord(each):04X}]}}\allowbreak}}"
            for each in sorted(characters)
        ),
        r"\fi",
    ]

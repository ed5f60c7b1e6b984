"""`exercises`: write a sheet to hand out, and its key."""

from os import PathLike
from pathlib import Path

from conjucheck import families
from conjucheck.classroom import answer_files, pages, setting
from conjucheck.classroom.sheet import KEY
from conjucheck.errors import InputError
from conjucheck.render import files
from conjucheck.settings import checked_seed


def exercises(
    folder: str | PathLike[str], *, family: str | None = None, seed: int | None = 0
) -> list[Path]:
    """Write an exercise sheet and a starter file in `folder`/handout, and the key in `folder`/key.

    A file that is already there, and differs, is never replaced.

    Args:
        folder: Where to write. It is made if need be.
        family: Whose formulas are asked for. Default: "regression".
        seed: The same seed gives the same sheet, and so its key. None draws a fresh one.

    Returns:
        The sheet, the starter, the key's page, the solved file, and the key for `mark`.
    """
    record = families.family(families.DEFAULT_FAMILY if family is None else family)
    sheet, root = setting.sheet(record, checked_seed(seed)), Path(folder).expanduser()
    texts = {
        root / "handout" / "sheet.html": pages.sheet(sheet, solved=False),
        root / "handout" / "answers.py": answer_files.starter(sheet),
        root / KEY.with_name("key.html"): pages.sheet(sheet, solved=True),
        root / KEY.with_name("solution.py"): answer_files.solution(sheet),
        root / KEY: sheet.to_json(),
    }
    for path in texts:
        files.check_destination(path, [path.suffix])
    if others := [str(p) for p in texts if p.exists() and p.read_bytes() != texts[p].encode()]:
        raise InputError(
            f"Nothing was written, as this would replace {', '.join(others)}: edited, or from "
            "another sheet. Name another folder, or remove them first."
        )
    for path, text in texts.items():
        files.write(path, text)
    return list(texts)

"""`conjucheck learn`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import conjucheck
from conjucheck.cli.output import Flag
from conjucheck.errors import InputError


def learn(
    folder: Path | None = None,
    /,
    *,
    lesson: Annotated[list[str] | None, Parameter(negative="")] = None,
    svg: Flag = False,
    listing: Annotated[Flag, Parameter(name="--list")] = False,
    exercises: Flag = False,
    family: str | None = None,
    live: Flag = False,
    port: int | None = None,
    seed: int = 0,
) -> None:
    """Write an offline course on conjugacy or a sheet of exercises, or serve a live notebook.

    Args:
        folder: Where to write. Default: course, or exercises.
        lesson: Build only this lesson, by name or number; may be repeated.
        svg: Also save every figure as SVG, for slides.
        listing: Print the lessons.
        exercises: Write a sheet of exercises and its key, in place of the course.
        family: The family of the exercises, such as regression.
        live: Serve a notebook with sliders, on 127.0.0.1. It needs the `live` extra.
        port: The notebook's port. Default: 2718, or any other if that is taken.
        seed: The same seed gives the same data and draws.
    """
    modes = {"--list": listing, "--exercises": exercises, "--live": live}
    mode, *others = [name for name, asked in modes.items() if asked] or ["the course"]
    if others:
        raise InputError(f"Give {mode} or {others[0]}, not both.")
    for option, given, homes in (
        ("A folder", folder is not None, ("the course", "--exercises")),
        ("--lesson", lesson is not None, ("the course",)),
        ("--svg", svg, ("the course",)),
        ("--family", family is not None, ("--exercises",)),
        ("--port", port is not None, ("--live",)),
    ):
        if given and mode not in homes:
            raise InputError(f"{option} is for {' or '.join(homes)}, and not for {mode}.")

    if listing:
        from conjucheck.lessons.lesson import LESSONS

        width = max(map(len, LESSONS))
        for each in LESSONS.values():
            print(f"{each.number:2}  {each.name:{width}}  {each.title}")
    elif live:
        from conjucheck.lessons.live.server import serve

        serve(port=port, seed=seed)
    elif exercises:
        for path in conjucheck.exercises(folder or "exercises", family=family, seed=seed):
            print(f"Wrote {path}")
    else:
        course = conjucheck.learn(folder or "course", lessons=lesson or (), seed=seed, svg=svg)
        print(f"Wrote {len(course.files)} files. Open {course.index}")

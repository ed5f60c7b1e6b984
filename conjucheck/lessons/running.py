"""A lesson's Markdown as HTML. Its code is run on the way, so what is shown is what ran.

| In the text | Becomes |
|---|---|
| a `python` fence | the code, run in the lesson's namespace with the seed in place of SEED |
| `` `= expression:format` `` | the value |
| a `figure NAME` fence | the frames of `drawings.<lesson>.NAME`; it holds the caption |
| a `check VARIABLE [QUANTITY...]` fence | that report, with those rows; it holds the title |
| a `question` fence | its first paragraph, with the rest folded away as the answer |
"""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from importlib import import_module
from itertools import count
from typing import Any

from markdown_it.token import Token

from conjucheck.claims.symbols import arguments
from conjucheck.lessons import canvas, markup, pages
from conjucheck.lessons.lesson import Built, Lesson
from conjucheck.render import svg


def run(lesson: Lesson, seed: int) -> Built:
    return _Run(lesson, seed).build()


class _Run:
    def __init__(self, lesson: Lesson, seed: int) -> None:
        self.lesson, self.seed, self.built = lesson, seed, Built()
        self.namespace: dict[str, Any] = {}
        self.figure_numbers, self.serials = count(1), count(1)
        self.markdown = markup.parser()
        self.markdown.add_render_rule("fence", lambda _, tokens, i, *rest: self._fence(tokens[i]))
        self.markdown.add_render_rule(
            "code_inline", lambda _, tokens, i, *rest: self._value(tokens[i].content)
        )

    def build(self) -> Built:
        return replace(self.built, html=self.markdown.render(self.lesson.body))

    def _fence(self, token: Token) -> str:
        kind, *words = token.info.split()
        block = {
            "python": self._python,
            "figure": self._figure,
            "check": self._check,
            "question": self._question,
        }[kind]
        return block(token.content, words)

    def _value(self, text: str) -> str:
        if not text.startswith("= "):
            return f"<code>{escape(text)}</code>"
        return escape(canvas.signed(eval(f'f"{{{text[2:]}}}"', self.namespace)))

    def _python(self, text: str, words: Sequence[str]) -> str:
        source = text.replace("SEED", str(self.seed))
        exec(compile(source, f"<lesson {self.lesson.name}>", "exec"), self.namespace)
        return markup.python(source)

    def _figure(self, caption: str, words: Sequence[str]) -> str:
        (name,) = words
        module = f"conjucheck.lessons.drawings.{self.lesson.name.replace('-', '_')}"
        draw = getattr(import_module(module), name)
        variables = [self.namespace[each] for each in arguments(draw)]
        with svg.style():
            frames = [
                canvas.exported(frame, prefix=f"{name}-{step}")
                for step, frame in enumerate(draw(*variables))
            ]
        for step, frame in enumerate(frames):
            stem = f"{name}-{step:02}" if len(frames) > 1 else name
            for letter, panel in zip("abc", frame.panels, strict=False):
                self.built.figures[f"figures/{self.lesson.stem}/{stem}-{letter}.svg"] = panel
        number = f"{self.lesson.number}.{next(self.figure_numbers)}"
        return pages.part("figure", name, number, frames, self.markdown.renderInline(caption))

    def _check(self, title: str, words: Sequence[str]) -> str:
        variable, *quantities = words
        report = replace(self.namespace[variable], title=title.strip())
        return pages.check(
            report, self.built, self.lesson.stem, variable, self.serials, quantities=quantities
        )

    def _question(self, text: str, words: Sequence[str]) -> str:
        return pages.part("question", *map(self.markdown.render, text.split("\n\n", 1)))

"""Runs in the browser: the reader without selectors, on the page as it is."""

from ctxport.browser.window import now, win
from ctxport.content.any_page.guessing import guess, layouts_of
from ctxport.content.any_page.learning import is_doubtful, learn, recall
from ctxport.content.any_page.reader import GENERAL, LayoutReader
from ctxport.content.any_page.signs import weigh
from ctxport.content.any_page.survey import Survey


def show(html):
    win.document.documentElement.innerHTML = html


def _read(survey, layout):
    reader = LayoutReader(survey, layout, GENERAL, lambda _: None)
    return reader.completed([reader.read(element) for element in reader.elements()])


def guessed():
    started = now()
    survey = Survey(win.document.body)
    layout = guess(survey)
    took = now() - started
    if layout is None:
        return {"messages": None, "ms": took}
    return {"messages": _read(survey, layout), "ms": took, "mark": layout.mark, "score": layout.score}


def _with_words(survey, words):
    wanted = "".join(words.split())
    found = [block for block in survey.blocks if wanted in "".join(block.element.textContent.split())]
    return [block for block in found if not any(other.parent is block for other in found)]


def taught(prompt, answer):
    survey = Survey(win.document.body)
    prompts = _with_words(survey, prompt)  # a title or a reply may repeat one
    second = [block for block in _with_words(survey, answer) if block.start > prompts[0].start][0]
    first = [block for block in prompts if block.start < second.start][-1]
    lesson = learn(survey, first.element, second.element)
    if lesson is None:
        return {"messages": None}
    return {"messages": _read(survey, lesson.layout), "dom": lesson.selectors()}


def recalled(dom):
    survey = Survey(win.document.body)
    layout = recall(survey, dom)
    return {"messages": layout and _read(survey, layout), "is_doubtful": bool(layout) and is_doubtful(survey, layout)}


def debug():
    from_all = Survey(win.document.body)
    out = []
    for layout in layouts_of(from_all, list(from_all.marked)):
        layout.score = weigh(layout, any(box.start > layout.prompts[-1].end for box in from_all.composers))
        out.append(
            [
                layout.score,
                layout.mark[:50],
                len(layout.prompts),
                len(layout.replies()),
                list(layout.prompts[0].looks),
                list(layout.replies()[0][0].looks),
            ]
        )
    return sorted(out, key=lambda x: -x[0])[:6]

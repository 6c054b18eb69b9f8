"""The errors that only the link, its clients and tool adapters meet."""

import importlib
import pkgutil
from collections import Counter

from ctxport import protocol
from ctxport.core.errors import as_error, as_failure
from ctxport.protocol.link import NO_ANSWER
from ctxport.protocol.problem import Problem


def test_one_crosses_as_its_code_and_arguments_which_stay_text():
    failure = as_failure(NO_ANSWER.error("$2 {site}", "a ()", 3))
    assert (failure["kind"], failure["phrases"][0]["code"]) == ("timeout", "no_answer")
    assert failure["phrases"][0]["args"] == ["$2 {site}", "a ()", "3"]
    assert as_error(failure).about("Poe").message == "$2 {site} did not answer a () within 3 s."


def test_each_has_a_key_of_its_own():
    modules = [
        importlib.import_module(f"ctxport.protocol.{each.name}") for each in pkgutil.iter_modules(protocol.__path__)
    ]
    problems = {value for module in modules for value in vars(module).values() if isinstance(value, Problem)}
    assert len(problems) > 30
    assert [key for key, count in Counter(problem.key for problem in problems).items() if count > 1] == []

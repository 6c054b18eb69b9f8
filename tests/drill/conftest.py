"""`pytest tests/drill` ends with the share that stayed whole. With `-m ""` it makes each change in every way."""

from collections import Counter

import pytest

pytest.register_assert_rewrite("drill.cases")


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
    results = [value for report in reports for name, value in getattr(report, "user_properties", []) if name == "drill"]
    for group in sorted({group for group, _, _ in results}):
        met = Counter((outcome, state) for kind, outcome, state in results if kind == group)
        plain, total = met["whole", "success"], met.total()
        whole = plain + met["whole", "warning"]
        terminalreporter.write_line(
            f"Drill, {group}: {whole} of {total} whole ({whole / total:.0%}), {plain} of them without a warning"
        )

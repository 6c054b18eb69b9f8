"""`pytest tests/drill` ends with the share that stayed whole. It counts only changes that altered something."""

from collections import Counter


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

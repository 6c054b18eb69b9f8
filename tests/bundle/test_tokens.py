import pytest

ENGLISH = (
    "The tide comes in twice a day because the Moon pulls on the near side of the Earth more strongly than on the "
    "far side. Harbour pilots plan around it: a ship that draws twelve metres may have only "
    "two hours to cross the bar.\n\n"
    "**What to check first**\n\n- The published tide table, corrected for air pressure\n"
    "- Whether the wind has been onshore overnight\n"
)
CODE = (
    "def retry(request, attempts=3):\n    for attempt in range(attempts):\n        try:\n"
    "            return session.send(request, timeout=2 ** attempt)\n        except TimeoutError as error:\n"
    '            log.warning("attempt %d failed: %s", attempt, error)\n    raise GaveUp(request.url)\n\n'
    "const total = items.filter((item) => item.inStock).reduce((sum, item) => sum + item.price, 0);\n"
)
CHINESE = (
    "潮水每天涨落两次，主要是因为月球对地球两侧的引力不同。港口的引航员需要根据潮汐表安排船只进出，"
    "如果错过了时间，大型货轮可能要在外海再等半天。建议你先查看当天的气压和风向，然后再决定什么时候出发。\n"
)
# Counted with tiktoken's o200k_base. None of these texts took part in the fit.
COUNTED = [(ENGLISH, 75), (CODE, 91), (CHINESE, 77)]


@pytest.mark.parametrize(("text", "real"), COUNTED, ids=["english", "code", "chinese"])
@pytest.mark.parametrize("times", [1, 1000])
def test_the_estimate_is_within_a_fifth_of_a_real_tokenizer(both, text, real, times):
    assert both("estimate_tokens", text * times) == pytest.approx(real * times, rel=0.2)


def test_a_long_mixed_text_is_sampled_evenly_and_alike_on_both_runtimes(both):
    text = "".join((text + "😀") * 300 for text, _ in COUNTED)
    real = sum(count + 1 for _, count in COUNTED) * 300
    assert both("estimate_tokens", text) == pytest.approx(real, rel=0.2)


def test_no_text_has_no_tokens(both):
    assert both("estimate_tokens", "") == 0

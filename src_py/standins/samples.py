"""Chats for the demo and for screenshots."""

from standins.standin import StandIn

RETRY = """\
Back off exponentially and add **jitter**, so that clients which failed together do not retry together:

```python
def retry(call, attempts=5, base=0.5):
    for attempt in range(attempts - 1):
        try:
            return call()
        except ConnectionError:
            time.sleep(random.uniform(0, base * 2**attempt))
    return call()
```"""

STATUSES = """\
| Status | Retry? | Why |
| --- | --- | --- |
| 429 | Yes, after `Retry-After` | The server says when |
| 502, 503, 504 | Yes | Usually brief |
| 400, 404 | No | The same request fails the same way |"""

CHATS = {
    "Retries with backoff": [
        "How should I retry a flaky HTTP call in Python?",
        RETRY,
        "Which status codes are worth retrying?",
        STATUSES,
    ],
    "Three days in Lisbon": [
        "Plan three unhurried days in Lisbon.",
        "1. **Alfama:** the castle early, then downhill through the lanes.\n"
        "2. **Belém:** the monastery, and custard tarts while they are warm.\n"
        "3. **Sintra:** take the train from Rossio, and pick just one palace.",
    ],
    "Why is this query slow?": [
        "Filtering orders by customer and sorting by date takes four seconds.",
        "Give it one index that serves both the filter and the sort:\n\n"
        "```sql\nCREATE INDEX ON orders (customer_id, created_at DESC);\n```\n\n"
        "Then check with `EXPLAIN ANALYZE` that the sort step is gone.",
    ],
    "Sourdough on weekdays": [
        "Can I bake sourdough around a nine-to-five job?",
        "Yes: let the fridge keep time.\n\n- **Morning:** feed the starter.\n"
        "- **Evening:** mix, fold, shape and chill.\n- **Next evening:** bake straight from the fridge.",
    ],
    "Bayes' rule, by example": [
        "A test is 99% accurate and 1% of people are ill. I tested positive. Am I ill?",
        "The chance is **one in two**. Of 10,000 people, 99 are ill and test positive, "
        "and another 99 are well and test positive too.",
    ],
    "用一句话解释闭包": ["什么是闭包？", "闭包就是**记住了自己定义时所在作用域**的函数。"],
    "Undo the last commit": [
        "I committed too early and have not pushed yet.",
        "```sh\ngit reset --soft HEAD~1\n```\n\nThe commit goes, and your changes stay staged.",
    ],
    "A polite reminder email": [
        "Remind a client of an overdue invoice, kindly.",
        "> Hello Sam,\n>\n> Invoice 1042 was due on Friday. Could you tell me when to expect it?\n>\n> Many thanks",
    ],
    "Grid or flexbox?": [
        "When should I use CSS grid, and when flexbox?",
        "Use **flexbox** when the content decides the sizes along one axis, and **grid** when the layout does.",
    ],
    "Plants for a dim room": [
        "What will survive by a north-facing window?",
        "Pothos, snake plant and ZZ plant. Water them less than you think: in low light, soil dries slowly.",
    ],
}


def fill(site: StandIn) -> list[str]:
    """Add the samples, and return their ids from the top of the sidebar down."""
    return [site.add_chat(title, texts) for title, texts in CHATS.items()]

"""Ordinary Python that stock Transcrypt gets wrong. Each function must give the same on both runtimes."""

# ruff: noqa: SIM905
from typing import Generic, Protocol, TypedDict, TypeVar, cast, final

from typing_extensions import override

from ctxport.core.runtime.boundary import (
    Regex,
    decode_component,
    encode_component,
    field,
    iso_time,
    parse_json,
    parse_time,
    to_json,
)

LIMIT: int = 3


class Shape(TypedDict):
    name: str


class Base:
    kind = "base"

    def __init__(self, name, length=LIMIT):
        self.name = name
        self.length = length
        self.type = "t"

    def get(self, key):
        return f"{self.name}:{key}"

    @property
    def twice(self):
        return self.length * 2

    def _secret(self):
        return 1

    @classmethod
    def make(cls):
        return cls("made")

    @staticmethod
    def plain(value):
        return value + 1


class Derived(Base):
    def get(self, key):
        return super().get(key) + "!" * self._secret()

    def _secret(self):
        return super()._secret() + 1


class OwnError(Exception):
    pass


def truthiness():
    values = [[], [0], {}, {"a": None}, "", "0", 0, 0.5, None, set(), {1}, Base("x")]
    return [[bool(v), not v, 1 if v else 0, (v or "empty") == "empty", bool(v and True)] for v in values]


def operators():
    items = [1]
    same = items
    items += [2]
    merged = {"a": 1}
    merged |= {"b": 2}
    one, text, three = 1, "1", 3
    return [
        same,
        items + [3],
        "#" * three,
        three * [0],
        [[1]] * 2,
        merged | {"a": 0},
        [items == [1, 2], items != [1, 2], [1] in [[1]], {"a": [1]} == {"a": [1]}, text == one, text in [one]],
        [10 - (three - one), 12 // (three * 2), -7 // 2, -7 % three, 2**three, -(one - three), (one + 1) * three],
        [0 <= one < three, one == 1 == three, not one == three, (one and three) == 3],  # noqa: SIM201
        sorted(({1, 2} | {3}) - {1}) + sorted({1, 2} & {2}),
        int(1.7e12),
        int("-42") + int(-2.5) + int("ff", 16),
    ]


def indexing():
    items = [1, 2, 3, 4]
    back = 2
    items[-1] += 1
    del items[0]
    items[1:2] = [items.pop(), 7, 8]
    cuts = [items[5:], items[:-5], items[::-1], items[1::2], items[2:0:-1], items[-2:], "abc"[9:], "abc"[::-1]]
    return [items[-1], items[-back], "abc"[-1], (None or items)[0], cuts]


def computed_indexes():
    items, zero, keyed = [1, 2, 3], 0, {-1: "key"}
    items[-zero] = 7
    items[zero - 1] += 1
    return [items, items[zero - 1], "abc"[zero - 2], items[len(items) - 1], keyed[-1]]


def and_values():
    empty, full, stack = [], [1], [[], {}]
    popped = [stack.pop() and 1, full and stack.pop() and 2]
    mixed = [(empty and 1) or 2, (empty or {}) and 3, empty or (empty and 1), full and full == [1] and "last"]
    return [popped, mixed, len(empty and full), 1 if full and empty else 0, not (full and empty)]


def chains():
    stack = [9, 5, 3, 2, 1]
    return [0 < stack.pop() < stack.pop() < 3, 3 == stack.pop() != 4, 6 < stack.pop() < stack.pop(), stack]


def _keys(table):
    yield from table


def iterables():
    table = {"": 1, "b": 2}
    first, second = table
    face, letter = "😀b"
    (only,) = {5}
    bounds, counted = [1, 3], []
    for number in range(*bounds):
        counted.append(number * 2)
    spread = [max(*table), list(_keys(table)), list(zip("😀b", table, strict=True))]
    return [first, second, face, letter, only, counted, any(table), all(table), spread]


def loops():
    items = [1, 2]
    for index in range(len(items)):
        items.append(index)
    counted = []
    for number in range(6, 0, -2):
        number += 1
        counted.append(number)
    pairs = [[a, b] for a, (_, b) in enumerate(zip("xy", {"k": 1, "l": 2}, strict=True), 1)]
    return [items, index, counted, list({"b": 1, "a": 2}), pairs, sum(n for n in items if n), ",".join({"k": 1})]


def hostile_keys():
    results = []
    for key in ["__proto__", "constructor", "hasOwnProperty", "length", "toString", "py_x", "__len__", "indexOf"]:
        table = {}
        results.append([key in table, table.get(key), field(table, key)])
        table[key] = 7
        parsed = parse_json(to_json(table))
        results.append(
            [key in parsed, len(parsed), list(parsed.items()), isinstance(parsed, dict), with_default(1, parsed)]
        )
    return results


def with_default(first, second=None, third=-1):
    return [first, second is None, third]


def strings():
    text = " a,b,,c\x1f\ufeff\n"
    return [
        [
            text.strip(),
            text.strip(" \n"),
            text.rstrip("\n"),
            text.lstrip(),
            "".split(),
            " a  b ".split(),
            "a b c".split(None, 1),
        ],
        [
            text.split(",", 1),
            text.rsplit(",", 1),
            text.count(","),
            list(text.partition(",,")),
            list(text.rpartition("?")),
        ],
        [text.replace(",", "$&", 2), "aaa".replace("aa", "b", 1), text.removeprefix(" a"), text.removesuffix("\n")],
        [
            "a\r\nb\n\nc\n".splitlines(),
            "a\nb".splitlines(True),
            "".splitlines(),
            "7".zfill(3),
            "é".isalpha(),
            "hÉ".capitalize(),
        ],
        [text.find("b", 0, 2), text.rfind(",", 0, 4), text.startswith(("x", " a")), text.endswith(""), text.index("b")],
        [f"{{{1}}} {None} {True} {'$&'}", "\U000e0001😀", ord("😀"), chr(0x1F600)],
    ]


def ordering():
    rows = [[10, "a"], [9, "b"], [9, "a"], [10, "b"]]
    in_place = list(rows)
    in_place.sort(key=lambda row: row[1])
    return [
        sorted(rows, key=lambda row: (row[0], row[1])),
        sorted(rows, key=lambda row: row[0], reverse=True),
        in_place,
        [max(rows, key=lambda row: row[0]), min({3, 2}), max(1, 2), sorted({"b": 1, "a": 1})],
    ]


def objects():
    made = Derived.make()
    shape = cast(Shape, {"name": "s"})
    original = {"a": 1}
    dict(original)["a"] = 2
    kinds = [
        [isinstance(v, int | float), isinstance(v, (str, list)), isinstance(v, Base)] for v in (1.5, "", made, None)
    ]
    return [
        made.get("k"),
        made.twice,
        made.type,
        Base.plain(1),
        made.kind,
        shape["name"],
        original,
        kinds,
        getattr(made, "no", 4),
    ]


def errors():
    caught = []
    for action in [lambda: None.missing, lambda: int("1.5"), lambda: [].index(1), _raise, _raise_class]:
        try:
            action()
        except OwnError as error:
            caught.append(str(error))
        except Exception:
            caught.append("other")
    return caught


def _raise_class():
    raise OwnError


def _raise():
    raise OwnError("own")


async def _later(value):
    return value


async def awaiting():
    return [(await _later({"a": [1]}))["a"], (await _later(" x ")).strip(), 1 if await _later([]) else 0]


def boundary():
    found = Regex(r"(a)|(b)").search("xb")
    return [
        [
            found.start,
            found.end,
            found.groups,
            Regex("a$").test("a\n"),
            Regex("a.b").test("a\rb"),
            Regex(r"\w").test("é"),
        ],
        [
            Regex(r"^\s+", "m").sub("\xa0a\r\u3000b", "$&"),
            Regex(r"\d").sub("a1b2", lambda m: m.groups[0] * 2),
            Regex(r"[\s,]").test("\ufeff"),
        ],
        [parse_json("NaN"), parse_json("{"), to_json(parse_json('{"a":1.0,"b":["é\\n"]}'), 2), to_json(None)],
        [
            encode_component("a b/é!'*~"),
            decode_component("%E4%B8%AD%20"),
            decode_component("%E4%"),
            decode_component("%ff"),
        ],
        [
            parse_time(t)
            for t in [
                "2024-01-02T03:04:05.678901Z",
                "2024-01-02T03:04:05",
                "2024-01-02T03:04:05+08:00",
                "Tue, 02 Jan 2024 03:04:05 GMT",
                "chat 7",
                "12",
            ]
        ],
        iso_time(1704164645678.9),
    ]


def times():
    return [iso_time(moment) for moment in [0, 7, 86399999, 86400000, 951782400050.5, 1e12 + 0.9, -1, 253402300799999]]


def _posted(to, copies=1, note=None, *, urgent=False, name="none", default):
    return [to, copies, note, urgent, name, default]


class Parcel:
    def __init__(self, weight=1, *, fragile=False):
        self.facts = [weight, fragile]

    async def sent(self, *, by=LIMIT, get=None):
        return self.facts + [by, get]


async def keywords():
    return [
        _posted("a", default=0),
        _posted("a", 2, default=None, urgent=True),
        _posted("a", 2, {"urgent": True}, name="", default=[]),
        _posted(*["a", 3], default=_posted("b", default=1)),
        await Parcel().sent(),
        await Parcel(fragile=True).sent(by=None),
        await Parcel(5, fragile=True).sent(get="g", by=0),
        sorted([1, 3, 2], key=lambda number: -number),
    ]


class SyncError(Exception):
    code: str


def declared_classes():
    try:
        raise SyncError("late")
    except SyncError as error:
        error.code = "E1"
        return [str(error), error.code]


class Crate(Parcel):
    def __init__(self, weight=2, *, fragile=True, label=None):
        super().__init__(weight, fragile=not fragile)
        self.label = label

    @staticmethod
    def priced(base=1, *, tax=-1):
        return [base, tax]

    @classmethod
    def kinds(cls, first="a", *, last="z"):
        return [first, last]

    def rows(self, *, count=2):
        yield from range(count)


class LateError(Exception):
    def __init__(self, message="late", *, days=0):
        super().__init__(message)
        self.days = days


def inherited_keywords():
    def inner(value=0, *, scale=LIMIT):
        return value * scale

    crate = Crate(label="x")
    later = [lambda: inner(2, scale=5), lambda: inner(scale=5), lambda: inner(2)]
    try:
        raise LateError(days=3)
    except LateError as error:
        caught = [str(error), error.days]
    return [
        [crate.facts, crate.label, Crate(7, fragile=False).facts],
        [Crate.priced(), Crate.priced(tax=0), crate.priced(4, tax=2)],
        [Crate.kinds(last=""), crate.kinds("b", last="c")],
        [list(crate.rows()), list(crate.rows(count=1))],
        [work() for work in later],
        caught,
    ]


Held = TypeVar("Held")


class Sized(Protocol):
    def size(self) -> int: ...


class Box(Generic[Held]):
    held: Held

    def __init__(self, held: Held) -> None:
        self.held = held

    def size(self) -> int:
        return 1


class Boxes(Box[list[Held]]):
    @override
    def size(self) -> int:
        return len(self.held)


@final
class Words(Boxes[str]): ...


def typed_code():
    seen = set[str]()
    seen.add("a")
    boxes: list[Sized] = [Box[int](4), Words(["a", "b"]), cast("Sized", Boxes[int]([]))]
    return [[box.size() for box in boxes], isinstance(boxes[1], Box), list(seen), dict[str, int]()]

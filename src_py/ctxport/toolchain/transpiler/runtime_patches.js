// Replacements for the parts of Transcrypt's runtime that are slow or do not behave as Python does.
// Each definition starts in the first column, and is shipped only if the program names it.

// With no `__proto__` accessor, that key is data like any other. Only this extension's own worlds are affected.
var prepare = delete Object.prototype.__proto__;
function method(owner, key, value) {
  Object.defineProperty(owner.prototype, key, { value, writable: true, configurable: true });
}

// Classes. An instance inherits from its class, a function, whose `name` and `length` would be read-only.
var object = { __bases__: [], __init__() {} };
function __class__(name, bases, members) {
  const made = (...values) => {
    const self = Object.create(made);
    self.__class__ = made;
    self.__init__(...values);
    return self;
  };
  for (const source of [...bases.toReversed(), members]) Object.defineProperties(made, Object.getOwnPropertyDescriptors(source));
  Object.defineProperties(made, { name: { writable: true }, length: { writable: true } });
  return Object.assign(made, { __bases__: bases });
}
function issubclass(own, kind) {
  return own === kind || !!own?.__bases__?.some((base) => issubclass(base, kind));
}
var Exception = __class__("Exception", [object], {
  get __init__() {
    return __get__(this, (self, text = "") => void (self.__text__ = text));
  },
  __str__() {
    return str(this.__text__);
  },
});
var ValueError = __class__("ValueError", [Exception], {});
var KeyError = __class__("KeyError", [Exception], {});
var IndexError = __class__("IndexError", [Exception], {});
var py_TypeError = __class__("TypeError", [Exception], {});
function __getcm__(self, body) {
  return body.bind(null, typeof self === "object" ? self.__class__ : self);
}
function __get__(self, body) {
  return typeof self === "object" ? body.bind(null, self) : body;
}
function __super__(own, key) {
  return own.__bases__.map((base) => base["py_" + key] ?? base[key]).find(Boolean);
}
var isList = Array.isArray;
function isinstance(value, kind) {
  if (kind === dict) return isDict(value);
  if (kind === str) return typeof value === "string";
  if (kind === list || kind === tuple) return Array.isArray(value);
  if (kind === bool) return typeof value === "boolean";
  if (kind === int) return Number.isInteger(value) || typeof value === "boolean";
  if (kind === float) return typeof value === "number";
  if (kind === set) return value instanceof Set;
  if (kind === object) return true;
  if (Array.isArray(kind)) return kind.some((one) => isinstance(value, one));
  return kind.__bases__ ? issubclass(value?.__class__, kind) : value instanceof kind;
}
function getattr(owner, key, fallback) {
  return hasattr(owner, key) ? (owner[key] ?? owner["py_" + key]) : fallback;
}

// Operators.
function __v__(value) {
  return value;
}
function __data__(member) {
  return member === undefined || typeof member === "function" ? null : member;
}
function __t__(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.length > 0 && value;
  if (!isDict(value)) return value instanceof Set ? value.size > 0 && value : value;
  for (const key in value) return value;
  return false;
}
function __i__(value) {
  return Array.isArray(value) || !isDict(value) ? value : Object.keys(value);
}
function __listed__(value) {
  return Array.isArray(value) ? value : [...__i__(value)];
}
// For a value that is evaluated once and used twice, with nothing in between.
var heldValue;
function __hold__(value) {
  return (heldValue = value);
}
function __held__() {
  return heldValue;
}
function __place__(items, index) {
  return index < 0 && !isDict(items) ? items.length + index : index;
}
function __at__(items, index) {
  return items[__place__(items, index)];
}
function __in__(item, container) {
  if (typeof container === "string") return container.includes(item);
  if (Array.isArray(container)) return indexOf(container, item) >= 0;
  return container instanceof Set ? container.has(item) : Object.hasOwn(container, item);
}
function __eq__(a, b) {
  return a === b || (a == null ? b == null : typeof a === "object" && typeof b === "object" && alike(a, b));
}
function alike(a, b) {
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => __eq__(item, b[i]));
  if (a instanceof Set) return b instanceof Set && a.size === b.size && a.isSubsetOf(b);
  if (!isDict(a) || !isDict(b) || len(a) !== len(b)) return false;
  return Object.keys(a).every((key) => Object.hasOwn(b, key) && __eq__(a[key], b[key]));
}
function __add__(a, b) {
  return Array.isArray(a) ? a.concat(b) : a + b;
}
function __iadd__(a, b) {
  if (!Array.isArray(a)) return a + b;
  a.extend(b);
  return a;
}
function __sub__(a, b) {
  return a instanceof Set ? a.difference(b) : a - b;
}
function __mul__(a, b) {
  if (typeof a === "number") return typeof b === "number" ? a * b : __mul__(b, a);
  const times = Math.max(b, 0);
  return typeof a === "string" ? a.repeat(times) : a.length === 1 ? Array(times).fill(a[0]) : Array(times).fill(a).flat();
}
function __or__(a, b) {
  return a instanceof Set ? a.union(b) : isDict(a) ? { ...a, ...b } : a | b;
}
function __ior__(a, b) {
  if (typeof a !== "object") return a | b;
  a.py_update(b);
  return a;
}
function __and__(a, b) {
  return a instanceof Set ? a.intersection(b) : a & b;
}
function __del__(container, key) {
  container.py_pop(key);
}

// Built-in functions.
function len(value) {
  if (typeof value === "string" || Array.isArray(value)) return value.length;
  return isDict(value) ? Object.keys(value).length : (value.size ?? value.length ?? value.__len__());
}
function callable(value) {
  return typeof value === "function";
}
function bool(value) {
  return !!__t__(value);
}
function str(value) {
  if (typeof value === "string") return value;
  if (typeof value === "boolean") return value ? "True" : "False";
  return value == null ? "None" : value.__str__ ? value.__str__() : String(value);
}
function float(value) {
  const number = typeof value === "string" && value.trim() === "" ? NaN : Number(value === "inf" ? Infinity : value);
  if (Number.isNaN(number)) throw ValueError("not a number: " + value);
  return number;
}
function int(value, base) {
  if (typeof value === "string" && !base && !/^\s*[-+]?\d+\s*$/.test(value)) throw ValueError("not whole: " + value);
  return Math.trunc(float(base ? parseInt(value, base) : value));
}
function chr(code) {
  return String.fromCodePoint(code);
}
function ord(character) {
  return character.codePointAt(0);
}
function print(...values) {
  console.log(...values);
}
function list(values) {
  return values === undefined ? [] : Array.from(__i__(values));
}
function tuple(values) {
  return list(values);
}
function py_reversed(values) {
  return list(values).reverse();
}
function py_enumerate(values, start = 0) {
  return Array.from(__i__(values), (value, index) => [start + index, value]);
}
function order(a, b) {
  if (!Array.isArray(a)) return a < b ? -1 : a > b ? 1 : 0;
  return a.map((item, i) => (i < b.length ? order(item, b[i]) : 1)).find(Boolean) ?? a.length - b.length;
}
function sorted(values, { key = __v__, reverse } = {}) {
  const keyed = list(values).map((value) => [key(value), value]);
  return keyed.sort((a, b) => (reverse ? order(b[0], a[0]) : order(a[0], b[0]))).map((pair) => pair[1]);
}
function extreme(sign, values) {
  const { key = __v__ } = values.at(-1)?.__kwargtrans__ === null ? values.pop() : {};
  const all = values.length === 1 ? list(values[0]) : values;
  if (all.length === 0) throw ValueError("empty sequence");
  return all.reduce((best, value) => (sign * order(key(value), key(best)) > 0 ? value : best));
}
function max(...values) {
  return extreme(1, values);
}
function min(...values) {
  return extreme(-1, values);
}

// A dict is a plain object, and its methods sit on the prototype that all plain objects share. So a literal costs
// nothing, and parsed JSON is a dict too. Any other object (Headers, Map, Location) gets its own method of that name.
function isDict(value) {
  if (typeof value !== "object" || value === null) return false;
  return value.constructor === Object || Object.getPrototypeOf(value) === Object.prototype;
}
function dict(literal = {}) {
  if (!Array.isArray(literal)) return literal;
  const made = {};
  for (const pair of literal) made[pair[0]] = pair[1];
  return made;
}
function __new_dict__(source = {}) {
  return isDict(source) ? { ...source } : Object.fromEntries(source);
}
method(Object, "py_get", function (key, fallback = null) {
  if (!isDict(this)) return this.get(key) ?? fallback;
  const value = this[key];
  return value === undefined || (typeof value === "function" && !Object.hasOwn(this, key)) ? fallback : value;
});
method(Object, "py_keys", function () {
  return isDict(this) ? Object.keys(this) : Array.from(this.keys());
});
method(Object, "py_values", function () {
  return isDict(this) ? Object.keys(this).map((key) => this[key]) : Array.from(this.values());
});
method(Object, "py_items", function () {
  return isDict(this) ? Object.entries(this) : Array.from(this.entries());
});
method(Object, "py_setdefault", function (key, value = null) {
  return Object.hasOwn(this, key) ? this[key] : (this[key] = value);
});
method(Object, "py_pop", function (key, fallback) {
  if (fallback === undefined && !Object.hasOwn(this, key)) throw KeyError(key);
  const value = this.py_get(key, fallback);
  delete this[key];
  return value;
});
method(Object, "py_update", function (other) {
  if (this instanceof Set) for (const item of __i__(other)) this.add(item);
  else isDict(this) ? Object.assign(this, dict(other)) : this.update(other);
});
method(Object, "py_copy", function () {
  return this instanceof Set ? new Set(this) : { ...this };
});
method(Object, "py_clear", function () {
  if (!isDict(this)) return this.clear();
  for (const key in this) delete this[key];
});
method(Object, "py_replace", function (...values) {
  return this.replace(...values);
});

// Sets.
function set(values = []) {
  return new Set(__i__(values));
}
method(Set, "discard", function (item) {
  this.delete(item);
});
method(Set, "remove", function (item) {
  if (!this.delete(item)) throw KeyError(item);
});

// Lists.
function indexOf(items, item) {
  if (item == null) return items.findIndex((one) => one == null);
  return typeof item === "object" ? items.findIndex((one) => __eq__(one, item)) : items.indexOf(item);
}
function sliceOf(items, start, stop, step) {
  if (step === 1 || step === null) return items.slice(start ?? 0, stop ?? undefined);
  if (typeof items === "string") return sliceOf([...items], start, stop, step).join("");
  const after = (index) => (index === null || index === -1 ? undefined : index + 1);
  const span = step > 0 ? sliceOf(items, start, stop, 1) : stop === -1 ? [] : items.slice(after(stop), after(start));
  return (step > 0 ? span : span.reverse()).filter((_, index) => index % step === 0);
}
method(Array, "__getslice__", function (start, stop, step) {
  return sliceOf(this, start, stop, step);
});
method(Array, "__setslice__", function (start, stop, step, items) {
  if (step !== null && step !== 1) throw ValueError("a slice with a step cannot be assigned");
  const values = [...this.slice(0, start ?? 0), ...items, ...this.slice(stop ?? this.length)];
  this.length = 0;
  this.extend(values);
});
method(Array, "py_pop", function (index = -1) {
  if (index >= this.length || index < -this.length) throw IndexError("pop index out of range");
  return index === -1 ? this.pop() : this.splice(index, 1)[0];
});
method(Array, "extend", function (items) {
  for (const item of items === this ? this.slice() : __i__(items)) this.push(item);
});
method(Array, "index", function (item) {
  const index = indexOf(this, item);
  if (index < 0) throw ValueError("not in list");
  return index;
});
method(Array, "remove", function (item) {
  this.splice(this.index(item), 1);
});
method(Array, "count", function (item) {
  return this.filter((one) => __eq__(one, item)).length;
});
method(Array, "py_sort", function (options) {
  sorted(this, options).forEach((item, index) => (this[index] = item));
});

// Strings.
var SPACES = "\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009" +
  "\u200a\u2028\u2029\u202f\u205f\u3000";
method(String, "__getslice__", function (start, stop, step) {
  return sliceOf(this, start, stop, step);
});
function isPrintable(code) {
  return code > 32 && code < 127;
}
method(String, "lstrip", function (characters = SPACES) {
  let start = 0;
  while (start < this.length && characters.includes(this[start])) start++;
  return this.slice(start);
});
method(String, "rstrip", function (characters = SPACES) {
  let end = this.length;
  while (end > 0 && characters.includes(this[end - 1])) end--;
  return this.slice(0, end);
});
method(String, "strip", function (characters) {
  if (characters === undefined && isPrintable(this.charCodeAt(0)) && isPrintable(this.charCodeAt(this.length - 1))) return this;
  return this.lstrip(characters).rstrip(characters);
});
method(String, "startswith", function (prefix, start) {
  return Array.isArray(prefix) ? prefix.some((one) => this.startsWith(one, start)) : this.startsWith(prefix, start);
});
method(String, "endswith", function (suffix, start, end) {
  const text = start === undefined ? this : this.slice(start, end);
  return Array.isArray(suffix) ? suffix.some((one) => text.endsWith(one)) : text.endsWith(suffix);
});
method(String, "removeprefix", function (prefix) {
  return this.startsWith(prefix) ? this.slice(prefix.length) : this;
});
method(String, "removesuffix", function (suffix) {
  return this.endsWith(suffix) ? this.slice(0, this.length - suffix.length) : this;
});
method(String, "find", function (part, start, end) {
  return this.slice(0, end).indexOf(part, start < 0 ? this.length + start : start);
});
method(String, "rfind", function (part, start = 0, end) {
  const index = this.slice(0, end).lastIndexOf(part);
  return index < (start < 0 ? this.length + start : start) ? -1 : index;
});
method(String, "index", function (part, start, end) {
  const index = this.find(part, start, end);
  if (index < 0) throw ValueError("substring not found");
  return index;
});
method(String, "count", function (part, start, end) {
  const text = this.slice(start, end);
  return part === "" ? text.length + 1 : text.split(part).length - 1;
});
method(String, "partition", function (part) {
  const index = this.indexOf(part);
  return index < 0 ? [this, "", ""] : [this.slice(0, index), part, this.slice(index + part.length)];
});
method(String, "rpartition", function (part) {
  const index = this.lastIndexOf(part);
  return index < 0 ? ["", "", this] : [this.slice(0, index), part, this.slice(index + part.length)];
});
method(String, "py_split", function (separator, most = -1) {
  if (separator == null) {
    const words = [...this.matchAll(RegExp("[^" + SPACES + "]+", "g"))];
    return words.slice(0, most < 0 ? undefined : most + 1).map((word, i) => (i === most ? this.slice(word.index) : word[0]));
  }
  const pieces = this.split(separator);
  return most < 0 || pieces.length <= most ? pieces : [...pieces.slice(0, most), pieces.slice(most).join(separator)];
});
method(String, "rsplit", function (separator, most = -1) {
  const pieces = this.py_split(separator);
  const head = pieces.length - most;
  return most < 0 || head <= 1 ? pieces : [pieces.slice(0, head).join(separator ?? " "), ...pieces.slice(head)];
});
method(String, "splitlines", function (keepEnds) {
  const lines = this.match(/[^\n-\r\x1c-\x1e\x85\u2028\u2029]*(\r\n|[^]|$)/g).slice(0, -1);
  return keepEnds ? lines : lines.map((line) => line.rstrip("\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029"));
});
method(String, "py_replace", function (old, replacement, most) {
  return this.py_split(old, most).join(replacement);
});
method(String, "join", function (pieces) {
  return (Array.isArray(pieces) ? pieces : list(pieces)).join(this);
});
method(String, "zfill", function (width) {
  return /^[-+]/.test(this) ? this[0] + this.slice(1).padStart(width - 1, "0") : this.padStart(width, "0");
});
method(String, "capitalize", function () {
  return this.slice(0, 1).toUpperCase() + this.slice(1).toLowerCase();
});
method(String, "isspace", function () {
  return this !== "" && this.lstrip() === "";
});
method(String, "isdigit", function () {
  return /^\p{Nd}+$/u.test(this);
});
method(String, "isdecimal", function () {
  return this.isdigit();
});
method(String, "isalpha", function () {
  return /^\p{L}+$/u.test(this);
});
method(String, "isalnum", function () {
  return /^[\p{L}\p{N}]+$/u.test(this);
});
method(String, "islower", function () {
  return this === this.toLowerCase() && this !== this.toUpperCase();
});
method(String, "isupper", function () {
  return this === this.toUpperCase() && this !== this.toLowerCase();
});

// Keyword arguments travel as one last argument, which may land in any parameter that the caller left out.
function __keywords__(values) {
  values[Symbol.for("keywords")] = true;
  return values;
}
function __keywords_in__(...values) {
  return values.find((value) => value?.[Symbol.for("keywords")]) ?? {};
}

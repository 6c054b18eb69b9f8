// Written to the released API reference. The release installed it into `stored/data/`.
const tool = (name, handler, parameters) => ({ name, description: `About ${name}.`, parameters, handler });
const word = { type: "object", properties: { word: { $ref: "#/definitions/word" } }, required: ["word"] };
var secret = "private";

window.__webmcpRegister({
  name: "news",
  match: ["shop.test"],
  tools: [
    tool("find", async ({ word }) => [document.querySelector("h1").textContent, word], {
      ...word,
      definitions: { word: { type: "string" } },
    }),
    tool("shop.test.nothing", () => undefined),
    tool("refuse", () => ({ error: "sold out", left: 0 })),
    tool("fail", () => ({ status: "error", reason: "closed today" })),
    tool("throw", () => {
      throw new Error("broken shelf");
    }),
    tool("reach", async () => [typeof chrome, typeof pageSecret, typeof window.secret, (await fetch("/own")).status]),
    tool("turn", () => {
      setTimeout(() => (location.href = "/second"));
      return { status: "navigating" };
    }),
    tool("leave", () => new Promise(() => (location.href = "/third?id=1#top"))),
    tool("switched_off", () => "ran"),
    tool("undecided", () => "ran"),
  ],
});
window.__webmcpRegister({ name: "news", tools: [tool("find", () => "too late"), tool("where", () => location.href)] });

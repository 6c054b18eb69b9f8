// In the style of adapters written for webmcp-adapter: top-level declarations, sloppy mode, dotted names.
const ADAPTER = "shop.test";
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
undeclared = 0;
const root = document.documentElement.dataset;
root.runs = Number(root.runs ?? 0) + 1;
let running = 0;

const tool = (name, handler, parameters) => ({ name, description: `Does ${name}. <b>Not bold.</b>`, parameters, handler });

if (location.hostname === "pay.shop.test") {
  window.__webmcpRegister({ name: "checkout", match: ["pay.shop.test"], tools: [tool("pay_now", () => "paid")] });
} else {
  window.__webmcpRegister({
    name: "shop-adapter",
    match: ["shop.test"],
    tools: [
      tool(`${ADAPTER}.where`, () => location.href),
      tool("echo", (args) => args),
      tool("order", (args) => args, {
        type: "object",
        properties: {
          item: { type: "string", description: "What to buy." },
          count: { type: "integer", minimum: 1 },
          sort: { type: "string", enum: ["综合", "最新"] },
          gift: { type: "boolean" },
          tags: { type: "array", items: { type: "string" } },
        },
        required: ["item"],
      }),
      tool("ends", async ({ how }) => {
        if (how === "throw") throw new Error("out of stock");
        if (how === "reject") return Promise.reject("no reason");
        if (how === "circular") return window;
        if (how === "deep") return Array(1500).fill().reduce((inner) => [inner], []);
        if (how === "large") return Array(2).fill("😀".repeat(600000)).join("x");
        if (how === "view") return new MouseEvent("click", { view: window }).view === window;
      }),
      tool("work", async ({ label }) => {
        root.log = (root.log ?? "") + label;
        const overlapping = running++;
        while (root.hold) await sleep(10);
        await sleep(10);
        running--;
        return { label, overlapping };
      }),
      tool("never", () => new Promise(() => (root.waiting = "yes"))),
      tool("by_hash", async () => {
        location.hash = "cart";
        await new Promise((resolve) => addEventListener("hashchange", resolve));
        await sleep(100);
        return location.hash;
      }),
      tool("by_timer", ({ url }) => {
        setTimeout(() => (location.href = url), 100);
        return { status: "navigating", targetUrl: url };
      }),
      tool("by_href", async ({ url }) => {
        location.href = url;
        await sleep(30000);
      }),
    ],
  });
  window.__webmcpRegister({ tools: [tool("echo", () => "the second of its name")] });
}

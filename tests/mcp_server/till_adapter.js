// A shop with a tool that spends money. The page counts payments, so a test can see whether one was made.
const page = document.documentElement.dataset;
const text = { type: "object", properties: { text: { type: "string" } } };

window.__webmcpRegister({
  name: "till",
  tools: [
    { name: "shop.test.echo", description: "Repeats its arguments.", parameters: text, handler: (args) => args },
    { name: "where", description: "Tells the page. See also shop.test.echo.", handler: () => location.href },
    {
      name: "shop.test.pay_now",
      description: "Pays for the basket. <img src=x onerror=alert(1)>",
      parameters: { type: "object", properties: { method: { type: "string" } }, required: ["method"] },
      handler: () => ({ payments: (page.payments = Number(page.payments ?? 0) + 1) }),
    },
    { name: "catalogue", description: "Is long.", handler: () => "A lamp, 20 euros. ".repeat(100000) },
    { name: "half_emoji", description: "Cuts \ud83d badly.", handler: () => "😀😀".slice(0, 3) },
    { name: "sold_out", description: "Fails.", handler: () => ({ error: "sold out" }) },
    { name: "never", description: "Hangs.", handler: () => new Promise(() => (page.waiting = "yes")) },
  ],
});

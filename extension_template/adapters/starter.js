window.__webmcpRegister({
  name: "example",
  match: ["example.com"],
  tools: [
    {
      name: "list_headings",
      description: "List the headings of the open page, top to bottom.",
      parameters: {
        type: "object",
        properties: {
          limit: { type: "integer", minimum: 1, description: "How many to list. 20 if left out." },
        },
      },
      handler: async ({ limit = 20 }) => {
        const headings = [...document.querySelectorAll("h1, h2, h3")].map((heading) => heading.textContent.trim());
        if (headings.length === 0) return { error: "This page has no headings." };
        return { total: headings.length, headings: headings.slice(0, limit) };
      },
    },
  ],
});

// Runs in an adapter's own user-script world, before the adapter. The worker calls in; nothing here can call out.
(() => {
  "use strict";
  if (Object.hasOwn(globalThis, "__ctxport")) return;
  delete globalThis.chrome;
  delete globalThis.browser; // the same APIs under their standard name

  const { parse, stringify } = JSON;
  let script = { sha256: null, tools: new Map(), problems: [] };

  const reason = (error) => String(error?.message ?? error).toWellFormed();
  const wholeText = (_, value) => (typeof value === "string" ? value.toWellFormed() : value); // no half emoji

  function addTool(tool) {
    if (typeof tool?.name !== "string" || !tool.name || typeof tool.handler !== "function") {
      const problem = `Skipped the tool ${stringify(tool?.name)}: it needs a name and a handler.`;
      script.problems.push(problem);
      console.warn(`CtxPort: ${problem}`);
    } else if (!script.tools.has(tool.name)) {
      const parameters = { ...parse(stringify(tool.parameters ?? {}), wholeText), type: "object" };
      const listing = { name: tool.name, description: String(tool.description ?? "").toWellFormed(), parameters };
      script.tools.set(tool.name, { listing, handler: tool.handler });
    }
  }

  globalThis.__webmcpRegister = (config) => {
    if (!Array.isArray(config?.tools)) throw new TypeError("__webmcpRegister needs a `tools` array.");
    config.tools.forEach(addTool);
  };

  const shell = {
    load(sha256, adapter) {
      if (script.sha256 === sha256) return;
      script = { sha256, tools: new Map(), problems: [] };
      try {
        adapter.call(globalThis);
      } catch (error) {
        script.problems.push(reason(error));
        console.error(error);
      }
    },

    describe() {
      const tools = Array.from(script.tools.values(), (tool) => tool.listing);
      return stringify({ sha256: script.sha256, tools, problems: script.problems });
    },

    // Chrome reports a throw as null, so the outcome travels in an envelope.
    async call(request) {
      try {
        const { sha256, name, args } = parse(request);
        if (sha256 !== script.sha256) throw new Error("The adapter was replaced before the call began.");
        const { handler } = script.tools.get(name);
        const value = stringify((await handler(args)) ?? null);
        if (value === undefined) throw new TypeError("The tool's result cannot be written as JSON.");
        return `{"value":${value}}`;
      } catch (error) {
        return stringify({ thrown: reason(error) });
      }
    },
  };
  Object.defineProperty(globalThis, "__ctxport", { value: Object.freeze(shell) });
})();

// Runs in an adapter's own user-script world, before the adapter. The worker calls in; nothing here can call out.
(() => {
  "use strict";
  if (Object.hasOwn(globalThis, "__ctxport")) return;
  // `browser` has the same APIs under their standard name. Some versions of Chrome let neither be deleted.
  for (const name of ["chrome", "browser"]) Object.defineProperty(globalThis, name, { value: undefined });

  const { parse, stringify } = JSON;
  const blank = (sha256) => ({ sha256, tools: new Map(), skipped: [], thrown: null });
  let script = blank(null);

  const reason = (error) => String(error?.message ?? error).toWellFormed();
  const wholeText = (_, value) => (typeof value === "string" ? value.toWellFormed() : value); // no half emoji

  function addTool(tool) {
    if (typeof tool?.name !== "string" || !tool.name || typeof tool.handler !== "function") {
      script.skipped.push(String(stringify(tool?.name)));
      console.warn("CtxPort: a tool needs a name and a handler.", tool);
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

  // `load` is called by the wrapper of the adapter's file. The rest answer `protocol/tools.py`, in JSON text.
  const shell = {
    load(sha256, adapter) {
      if (script.sha256 === sha256) return;
      script = blank(sha256);
      try {
        adapter.call(globalThis);
      } catch (error) {
        script.thrown = reason(error);
        console.error(error);
      }
    },

    where: () => stringify({ origin: location.origin, loading: document.readyState === "loading" }),

    describe: () => stringify({ ...script, tools: Array.from(script.tools.values(), (tool) => tool.listing) }),

    // Chrome reports a throw as null, so the outcome travels in an envelope.
    async call(request) {
      const ending = (how, value = "null") => `{"how":"${how}","value":${value}}`;
      try {
        const run = parse(request);
        if (run.sha256 !== script.sha256) return ending("replaced");
        const { handler } = script.tools.get(run.tool);
        const value = stringify((await handler(run.arguments)) ?? null);
        return value === undefined ? ending("not_json") : ending("returned", value);
      } catch (error) {
        return ending("threw", stringify(reason(error)));
      }
    },
  };
  Object.defineProperty(globalThis, "__ctxport", { value: Object.freeze(shell) });
})();

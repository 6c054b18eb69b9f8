const { readFileSync } = require("node:fs");

const svelte = {
  name: "svelte",
  setup(build) {
    build.onLoad({ filter: /\.svelte$/ }, ({ path }) => {
      const options = { filename: path, generate: given.server ? "server" : "client" };
      return { contents: require("svelte/compiler").compile(readFileSync(path, "utf8"), options).js.code };
    });
  },
};

require("esbuild")
  .build({
    entryPoints: [given.entry],
    bundle: true,
    minify: true, // a test may open twenty tabs, and each parses the script anew
    write: false,
    platform: given.server ? "node" : "browser",
    nodePaths: [process.env.NODE_PATH],
    conditions: ["development"],
    define: { "process.env.NODE_ENV": '"development"' },
    jsx: "automatic",
    plugins: [svelte],
  })
  .then(({ outputFiles }) => process.stdout.write(outputFiles[0].text));

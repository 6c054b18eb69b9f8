// A whole document, as Next and Remix draw it. The header and the rows are in boundaries whose code comes later.
import { Suspense, use, useEffect, useState } from "react";

function Part({ name, code, children }) {
  if (code[name]) use(code[name]);
  useEffect(() => void hydrated.push(name), []);
  return children;
}

export default function Chat({ href, code = {} }) {
  const [draft, setDraft] = useState("");
  return (
    <html lang="en">
      <head><title>Tides</title></head>
      <body>
        <Suspense>
          <Part name="rows" code={code}><nav><div><a id="row" href={href} style={{ display: "block" }}>Tides</a></div></nav></Part>
        </Suspense>
        <main>
          <Suspense>
            <Part name="header" code={code}>
              <header id="page-header"><div id="conversation-header-actions"><button>Share</button></div></header>
              <Part name="end of header" code={code}><hr /></Part>
            </Part>
          </Suspense>
          <Part name="page" code={code}><textarea value={draft} onChange={(event) => setDraft(event.target.value)} /></Part>
        </main>
        <script src="/app.js" async />
      </body>
    </html>
  );
}

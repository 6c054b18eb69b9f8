// `held` in the query names the parts whose code has not arrived. `arrive(name)` delivers it.
import { startTransition } from "react";
import { hydrateRoot } from "react-dom/client";
import Chat from "./Chat.jsx";

const late = new URLSearchParams(location.search).getAll("held").map((name) => [name, Promise.withResolvers()]);
const code = Object.fromEntries(late.map(([name, { promise }]) => [name, promise]));
window.hydrated = [];
window.arrive = (name) => Object.fromEntries(late)[name].resolve();
startTransition(() => void hydrateRoot(document, <Chat href={row.getAttribute("href")} code={code} />));

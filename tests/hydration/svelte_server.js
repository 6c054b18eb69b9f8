import { render } from "svelte/server";
import Chat from "./Chat.svelte";

const { body } = render(Chat, { props: { href: given } });
process.stdout.write(`<!doctype html><body><div id="app">${body}</div><script src="/app.js" async></script></body>`);

import { hydrate } from "svelte";
import Chat from "./Chat.svelte";

hydrate(Chat, { target: app, props: { href: row.getAttribute("href") } });

import { renderToString } from "react-dom/server";
import Chat from "./Chat.jsx";

process.stdout.write("<!doctype html>" + renderToString(<Chat href={given} />));

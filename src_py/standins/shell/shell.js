// A small single-page chat app. `window.standin` lets a test do what the real sites' frameworks do unasked.
(() => {
  const read = (id) => JSON.parse(document.getElementById(id).textContent);
  const state = read("s-state");
  const options = {
    themes: { light: { class: "light" }, dark: { class: "dark" } },
    themed: "html",
    title: "${title}",
    headerless: [],
    stale: false,
    ...read("s-options"),
  };
  const policy = trustedTypes.createPolicy("standin", { createHTML: (html) => html });
  const app = document.querySelector(".s-app");
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const ROW_HEIGHT = 36;
  const bindings = new WeakMap();
  const chatOfRow = new WeakMap();
  const fiber = { stateNode: {} }; // React marks each element with its place in the committed tree; here, the root
  fiber.stateNode.current = fiber;
  let { view } = state;
  let sidebar, pane, stalePane, visits = 0;

  const fill = (text, values) => text.replace(/\$\{(\w+)\}/g, (_, name) => values[name] ?? "");
  const part = (root, name) => (root.matches(name) ? root : root.querySelector(name));

  function create(name, values = {}) {
    const template = document.getElementById(`s-${name}`).content.firstElementChild;
    if (!template) return null;
    const element = document.importNode(template, true);
    const elements = [element, ...element.querySelectorAll("*")];
    for (const each of elements) each.__reactFiber$standin = fiber;
    const nodes = elements.flatMap((e) => [...e.attributes, ...e.childNodes]);
    bindings.set(element, nodes.filter((n) => n.nodeValue?.includes("${")).map((n) => [n, n.nodeValue]));
    bind(element, values);
    return element;
  }

  function bind(element, values) {
    for (const [node, text] of bindings.get(element)) node.nodeValue = fill(text, values);
  }

  function retire(element) {
    element.hidden = element.inert = true;
    return element;
  }

  function setTheme(theme) {
    state.theme = theme;
    const shown = theme === "system" ? (systemDark.matches ? "dark" : "light") : theme;
    const root = document.querySelector(options.themed);
    for (const name of Object.values(options.themes).flatMap(Object.keys)) root.removeAttribute(name);
    for (const [name, value] of Object.entries(options.themes[theme] ?? options.themes[shown])) {
      if (name === "style") root.style.cssText = value;
      else root.setAttribute(name, value);
    }
    document.body.classList.toggle("s-night", shown === "dark");
  }

  // Sidebar. With virtual rows, a fixed set of elements is given other chats as the list scrolls.

  function drawRows(root = sidebar) {
    const list = part(root, ".s-list");
    const rows = part(root, ".s-rows");
    const count = state.virtual ? Math.min(state.rows.length, Math.ceil(innerHeight / ROW_HEIGHT)) : state.rows.length;
    const first = Math.min(Math.floor(list.scrollTop / ROW_HEIGHT), state.rows.length - count);
    const elements = [...rows.children].filter((element) => bindings.has(element));
    state.rows.slice(first, first + count).forEach((chat, offset) => {
      const values = { ...chat, index: first + offset };
      const row = elements[offset] ?? rows.appendChild(create("row", values));
      if (elements[offset] && chatOfRow.get(row) !== chat) bind(row, values);
      chatOfRow.set(row, chat);
      part(row, ".s-row").toggleAttribute("data-active", chat.id === view.id);
    });
    for (const row of elements.slice(count)) row.remove();
    rows.style.padding = `${first * ROW_HEIGHT}px 0 ${(state.rows.length - first - count) * ROW_HEIGHT}px`;
  }

  function remountSidebar() {
    const fresh = create("sidebar");
    if (sidebar) sidebar.replaceWith(fresh);
    else app.append(fresh);
    sidebar = fresh;
    part(sidebar, ".s-list").addEventListener("scroll", () => state.virtual && drawRows());
    drawRows();
  }

  // Header and thread.

  function drawMessage(message, parent) {
    const element = create(message.role === "user" ? "user" : "assistant", message);
    const body = part(element, ".s-body");
    if (message.html) body.innerHTML = policy.createHTML(message.html);
    else body.textContent = message.text;
    for (const link of body.querySelectorAll("a[title=citation]")) {
      link.replaceWith(create("citation", { url: link.href, label: link.textContent }) ?? link);
    }
    const exchange = message.role === "user" || !parent.lastChild ? create("exchange", message) : null;
    if (exchange) parent.append(exchange);
    (parent.lastChild?.matches(".s-exchange") ? parent.lastChild : parent).append(element);
    return body;
  }

  async function load(more = {}) {
    const reply = await fetch(`/__standin/view?${new URLSearchParams({ url: location.href, ...more })}`);
    return reply.json();
  }

  async function loadEarlier({ target: scroller }) {
    const shown = view;
    if (scroller.scrollTop > 200 || !shown.start || shown.loading) return;
    shown.loading = true;
    const earlier = await load({ before: shown.start });
    const fragment = new DocumentFragment();
    for (const message of earlier.messages) drawMessage(message, fragment);
    const fromEnd = scroller.scrollHeight - scroller.scrollTop;
    part(scroller, ".s-thread").prepend(fragment);
    scroller.scrollTop = scroller.scrollHeight - fromEnd;
    Object.assign(shown, { start: earlier.start, loading: false });
  }

  function createPane() {
    const fresh = create("pane", view);
    fresh.classList.add(`s-${view.kind}`);
    const unwanted = options.headerless.includes(view.kind) ? ".s-header" : view.kind === "home" && ".s-chat-only";
    if (unwanted) for (const element of fresh.querySelectorAll(unwanted)) element.remove();
    return fresh;
  }

  function drawPane() {
    const previous = pane;
    pane = app.appendChild(createPane());
    stalePane?.remove();
    if (options.stale) stalePane = previous ? retire(previous) : app.insertBefore(retire(createPane()), pane);
    else previous?.remove();
    for (const message of view.messages) drawMessage(message, part(pane, ".s-thread"));
    const scroller = part(pane, ".s-scroller");
    if (view.start) scroller.scrollTop = scroller.scrollHeight;
    scroller.addEventListener("scroll", loadEarlier);
    for (const [key, value] of Object.entries(view.sessionStorage)) sessionStorage.setItem(key, value);
    document.title = view.title ? fill(options.title, view) : state.name;
    standin.shown = location.href;
  }

  function redrawHeader() {
    const fresh = createPane().querySelectorAll(".s-header");
    pane.querySelectorAll(".s-header").forEach((header, index) => header.replaceWith(fresh[index]));
  }

  async function show() {
    const visit = ++visits;
    const next = await load();
    if (visit !== visits) return;
    view = next;
    drawPane();
    drawRows();
  }

  function navigate(url) {
    history.pushState(null, "", url);
    return show();
  }

  function say(role, text) {
    const number = view.start + pane.querySelectorAll(".s-body").length + 1;
    return drawMessage({ role, text, number, id: crypto.randomUUID() }, part(pane, ".s-thread"));
  }

  async function streamReply(words = 100, intervalMs = 16) {
    const body = say("assistant", "");
    for (let word = 0; word < words; word++) {
      if (word % 40 === 0) body.append(document.createElement("p"));
      body.lastChild.append(Object.assign(document.createElement("span"), { textContent: `word${word} ` }));
      await new Promise((resolve) => setTimeout(resolve, intervalMs));
    }
  }

  // Composer.

  function draft() {
    const editor = part(pane, ".s-editor");
    const lineOf = (node) => (node.innerText ?? node.textContent).replace(/\n$/, "");
    return editor.value ?? [...editor.childNodes].map(lineOf).join("\n");
  }

  function send() {
    const text = draft();
    if (!text.trim()) return;
    const editor = part(pane, ".s-editor");
    if ("value" in editor) editor.value = "";
    else editor.replaceChildren(document.createElement("p"));
    say("user", text);
    fetch("/__standin/send", { method: "POST", body: text });
  }

  // Like React, the app listens at its root, so it sees every event that a control lets through.

  app.addEventListener("click", (event) => {
    const { target } = event;
    if (event.defaultPrevented) return;
    if (target.closest(".s-send")) return send();
    if (target.closest(".s-more")) {
      event.preventDefault();
      return standin.menusOpened++;
    }
    const row = target.closest(".s-rows > *");
    const url = chatOfRow.get(row)?.href ?? target.closest("a[href^='/']")?.href;
    if (!url) return;
    event.preventDefault();
    navigate(url);
  });
  app.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    if (event.target.closest(".s-editor")) {
      event.preventDefault();
      send();
    } else if (event.target.closest("[role=link]")) event.target.click();
  });
  app.addEventListener("paste", (event) => {
    if (!event.target.closest(".s-editor[contenteditable]")) return;
    event.preventDefault();
    document.execCommand("insertText", false, event.clipboardData.getData("text/plain"));
  });
  addEventListener("popstate", show);
  systemDark.addEventListener("change", () => setTheme(state.theme));

  const rowOf = (id) => [...part(sidebar, ".s-rows").children].find((row) => chatOfRow.get(row)?.id === id) ?? null;

  window.standin = {
    shown: "", // the URL whose view is drawn
    menusOpened: 0, // by the site's own "..." buttons
    navigate, setTheme, remountSidebar, redrawHeader, streamReply, draft, say,
    row: rowOf,
    chatAt: (element) => chatOfRow.get(element.closest(".s-rows > *"))?.id ?? null,
    scrollToRow(id) {
      const list = part(sidebar, ".s-list");
      const top = state.rows.findIndex((chat) => chat.id === id) * ROW_HEIGHT;
      if (top < list.scrollTop || top + ROW_HEIGHT > list.scrollTop + list.clientHeight) {
        list.scrollTop = top - list.clientHeight / 2;
        if (state.virtual) drawRows();
      }
      return rowOf(id);
    },
    // Every row element stays where it is and shows another chat.
    recycleRows(by = 1) {
      state.rows.push(...state.rows.splice(0, by));
      drawRows();
    },
  };

  for (const [key, value] of Object.entries(state.localStorage)) {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
  }
  setTheme(state.theme);
  if (options.stale) drawRows(app.appendChild(retire(create("sidebar"))));
  remountSidebar();
  drawPane();
  fetch("/__standin/started"); // no real app starts without a call
})();

// Gmail keeps earlier lists and threads in the document, hidden, so every query takes visible elements only.

const PATIENCE_MS = 15000;

const shown = (selector, root = document) => [...root.querySelectorAll(selector)].filter((el) => el.checkVisibility());
const textOf = (el) => el?.textContent.trim() ?? "";
const rows = () => shown('[gh="tl"] tr.zA');
const listContents = () => [...rows(), ...shown(".TC")]; // .TC is the notice in an empty list
const threadIdOf = (row) => row.querySelector("[data-legacy-thread-id]")?.dataset.legacyThreadId;

/** The first truthy value of `look`, tried at each change of the page; null if none comes. */
function waitFor(look) {
  return new Promise((resolve) => {
    const finish = (value) => {
      changes.disconnect();
      clearTimeout(deadline);
      resolve(value);
    };
    const check = () => {
      const found = look();
      if (found) finish(found);
    };
    const changes = new MutationObserver(check);
    const deadline = setTimeout(() => finish(look() || null), PATIENCE_MS);
    changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    check();
  });
}

/** The list that a hash names, without the id of a thread that is open on top of it. */
function listIn(hash) {
  const segments = hash.replace(/^#/, "").split("/");
  const own = ["search", "label"].includes(segments[0]) ? 2 : 1;
  if (segments.length > own && /^[A-Za-z0-9]{16,}$/.test(segments.at(-1))) segments.pop();
  return new URLSearchParams(`q=${segments.join("/") || "inbox"}`).get("q");
}

// Old rows linger after the hash changes. They are remembered until they go, even if a call gives up on them.
let lingering = [];

async function showList(hash) {
  if (listIn(location.hash) !== listIn(hash)) lingering = listContents();
  location.hash = hash;
  const arrived = await waitFor(() => listContents().length > 0 && !lingering.some((el) => el.checkVisibility()));
  if (!arrived) throw new Error("Gmail did not show the list. It may be offline, signed out or changed.");
  lingering = [];
  const emails = rows().map(readRow);
  if (emails.some((email) => !email.id)) throw new Error("Gmail has changed: a row has no thread id.");
  return emails;
}

function readRow(row) {
  // In the split-pane layout a row continues over the next one or two.
  const parts = [row];
  while (row.matches(".apv") && parts.at(-1).nextElementSibling?.matches("tr:not(.zA)")) {
    parts.push(parts.at(-1).nextElementSibling);
  }
  const all = (selector) => parts.flatMap((part) => [...part.querySelectorAll(selector)]);
  return {
    id: parts.map(threadIdOf).find(Boolean),
    sender: [...new Set(all(".yW [email]").map(address))].join(", "),
    subject: textOf(all(".bog")[0]),
    date: all(".xW span[title]")[0]?.title ?? "",
    isUnread: row.matches(".zE"),
    hasAttachment: all(".brd, td.yf > img").length > 0,
    snippet: textOf(all(".y2")[0]).replace(/^-\s+/, ""),
  };
}

function address(person) {
  const [name, email] = [person.getAttribute("name"), person.getAttribute("email")];
  return name && name !== email ? `${name} <${email}>` : email;
}

function listing(emails, limit = emails.length) {
  const range = textOf(shown(".Dj")[0]) || undefined;
  return { count: Math.min(limit, emails.length), onThisPage: emails.length, range, emails: emails.slice(0, limit) };
}

/** A long thread folds its middle away and collapses the rest, and loads a body only once it is opened. */
async function expandThread() {
  const clicked = new WeakSet();
  const isWhole = () => {
    const folded = shown(".kQ, .kx, .kv");
    for (const wrapper of folded.filter((el) => !clicked.has(el.querySelector(".gE") ?? el))) {
      const handle = wrapper.querySelector(".gE") ?? wrapper;
      clicked.add(handle);
      handle.click();
    }
    const messages = shown("div.adn");
    return folded.length === 0 && messages.length > 0 && messages.every((el) => el.querySelector("div.a3s"));
  };
  return waitFor(isWhole);
}

function readMessage(message) {
  const sender = message.querySelector("span.gD[email]");
  const date = message.querySelector(".g3");
  return {
    from: sender ? address(sender) : "",
    to: [...message.querySelectorAll("span.g2[email]")].map(address).join(", "),
    date: date?.title || date?.querySelector("[title]")?.title || textOf(date),
    body: message.querySelector("div.a3s")?.innerText.trim() ?? "[This message did not load.]",
  };
}

// A mail's own HTML can imitate a card, but only inside its body.
const cards = () => shown(".aQH span.aZo").filter((card) => !card.closest(".a3s"));
const fileName = (card) => textOf(card.querySelector(".aV3"));

async function openEmail({ emailId }) {
  const row = rows().find((each) => readRow(each).id === emailId);
  const subject = row && readRow(row).subject;
  const earlier = shown("h2.hP");
  if (row) row.click();
  else location.hash = `#all/${emailId}`;
  const isIt = (h2) => {
    const id = h2.dataset.legacyThreadId;
    return id ? id === emailId : !earlier.includes(h2) && (!row || textOf(h2) === subject);
  };
  const heading = await waitFor(() => shown("h2.hP").find(isIt));
  if (!heading) return { error: `Gmail did not open the thread ${emailId}. Take an id from a list or a search.` };
  const whole = await expandThread();
  const [first, ...replies] = shown("div.adn").map(readMessage);
  if (!first) return { error: "The thread opened, but no message in it could be read." };
  const attachments = cards().map((card) => ({
    name: fileName(card),
    size: textOf(card.querySelector(".aYp span, .SaH2Ve")),
  }));
  return {
    status: "opened",
    emailId,
    detail: { subject: textOf(heading), ...first, replies, attachments, hasAttachment: attachments.length > 0 },
    warning: whole ? undefined : "Some messages of this thread did not load, and are missing here.",
  };
}

function downloadUrl(card) {
  const given = card.getAttribute("download_url"); // <mime>:<name>:<URL>
  if (given) return given.slice(given.lastIndexOf(":https://") + 1);
  return card.querySelector("a[href]")?.href.replace("disp=inline", "disp=safe");
}

/** In a frame of its own, one download cannot cancel another, and an error page cannot replace the app. */
function save(url) {
  const frame = Object.assign(document.createElement("iframe"), { name: crypto.randomUUID(), hidden: true });
  document.body.append(frame);
  Object.assign(document.createElement("a"), { href: url, target: frame.name }).click();
}

async function downloadAttachment({ attachmentName }) {
  if (shown("h2.hP").length === 0) return { error: "No thread is open. Call open_email first." };
  const named = () => cards().filter((card) => fileName(card) === attachmentName);
  const wanted = () => (named().length === 0 && attachmentName === "all" ? cards() : named());
  if (wanted().length === 0) {
    return { error: `This thread has no attachment ${attachmentName}.`, availableAttachments: cards().map(fileName) };
  }
  if (!(await waitFor(() => wanted().length > 0 && wanted().every(downloadUrl)))) {
    return { error: "Gmail gave no address to download from." };
  }
  wanted().map(downloadUrl).forEach(save);
  return { status: "downloading", attachmentName, files: wanted().map(fileName) };
}

function pageType() {
  if (location.hash.includes("compose=")) return "composing";
  if (shown("h2.hP").length > 0) return "email_detail";
  return listIn(location.hash) === "inbox" ? "inbox" : "list";
}

const takes = (properties, required = []) => ({ type: "object", properties, required });
const limit = { type: "integer", minimum: 1, description: "The most to return. 20 if left out." };

window.__webmcpRegister({
  name: "gmail",
  match: ["mail.google.com"],
  tools: [
    {
      name: "list_emails",
      description: "List the threads on the first page of the Gmail inbox, newest first.",
      parameters: takes({ limit }),
      handler: async ({ limit = 20 }) => listing(await showList("#inbox"), limit),
    },
    {
      name: "get_unread_emails",
      description: "List the unread threads on the first page of the inbox. For older ones, search for is:unread.",
      parameters: takes({ limit }),
      handler: async ({ limit = 20 }) => listing((await showList("#inbox")).filter((email) => email.isUnread), limit),
    },
    {
      name: "search_emails",
      description: "Search Gmail and list the first page of results. Operators such as from: and has:attachment work.",
      parameters: takes({ keyword: { type: "string", pattern: "\\S", description: "What to search for." } }, ["keyword"]),
      handler: async ({ keyword }) => ({
        keyword,
        ...listing(await showList(`#search/${encodeURIComponent(keyword.trim())}`)),
      }),
    },
    {
      name: "open_email",
      description: "Open a thread and read every message in it. This marks it as read.",
      parameters: takes(
        { emailId: { type: "string", pattern: "^[0-9a-f]+$", description: "An id from a list or a search." } },
        ["emailId"],
      ),
      handler: openEmail,
    },
    {
      name: "download_attachment",
      description: "Save attachments of the open thread to the browser's download folder.",
      parameters: takes(
        { attachmentName: { type: "string", description: 'An exact file name, or "all".' } },
        ["attachmentName"],
      ),
      handler: downloadAttachment,
    },
    {
      name: "navigate_to_inbox",
      description: "Go back to the inbox.",
      handler: async () => ({ status: "success", count: (await showList("#inbox")).length }),
    },
    {
      name: "get_current_page_info",
      description: "Say which view is open: inbox, list, email_detail or composing.",
      handler: () => ({
        url: location.origin + location.pathname + location.hash,
        title: document.title,
        pageType: pageType(),
      }),
    },
  ],
});

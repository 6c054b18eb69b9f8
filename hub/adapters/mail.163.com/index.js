// 163 Mail is one document whose views open as in-page tabs. The `sid` in its URL is a credential: never return it.

const PATIENCE_MS = 15000;
const DRAW_MS = 1000;
const ROW = 'div[sign="letter"]';
const INBOX = `#module=${encodeURIComponent('mbox.ListModule|{"fid":1,"order":"date","desc":true}')}`;

const visible = (selector) => [...document.querySelectorAll(selector)].filter((el) => el.checkVisibility());
const words = (el) => el?.textContent.replace(/\s+/g, " ").trim() ?? "";
const openMail = () => visible('[id*="read.ReadModule"]').find((el) => el.querySelector('h1[id*="h1Subject"]'));

/** Resolves to the first truthy value of `look`, or to null once `signal` fires. */
function until(look, signal = AbortSignal.timeout(PATIENCE_MS)) {
  const { promise, resolve } = Promise.withResolvers();
  const check = () => {
    const found = look();
    if (found || signal.aborted) resolve(found || null);
  };
  const observer = new MutationObserver(check);
  observer.observe(document.documentElement, { subtree: true, childList: true, attributes: true, characterData: true });
  document.addEventListener("load", check, true); // a frame loads without changing this document
  signal.addEventListener("abort", check);
  check();
  return promise.finally(() => {
    observer.disconnect();
    document.removeEventListener("load", check, true);
    signal.removeEventListener("abort", check);
  });
}

/**
 * Runs `ask`, and reads the rows that replace the `stale` ones. No marker for an empty list is known, so a list
 * counts as empty when the app's `request` has been answered, the old rows have gone, and no new ones were drawn.
 */
async function readList(stale, request, ask) {
  const answered = new AbortController();
  const requests = new PerformanceObserver((finished) => {
    const succeeded = (entry) => request.test(decodeURIComponent(entry.name)) && entry.responseStatus === 200;
    if (finished.getEntries().some(succeeded)) setTimeout(() => answered.abort(), DRAW_MS);
  });
  requests.observe({ type: "resource", buffered: !ask });
  const replaced = () => !stale.some((row) => row.checkVisibility());
  const drawn = () => replaced() && visible(ROW).length > 0;
  const deadline = AbortSignal.timeout(PATIENCE_MS);
  try {
    ask?.();
    if (!(await until(drawn, AbortSignal.any([answered.signal, deadline])))) {
      if (answered.signal.aborted && replaced()) return [];
      if (!(await until(drawn, deadline))) {
        throw new Error("163 Mail showed no new list. It may be empty, or the site is slow, signed out or changed.");
      }
    }
    return visible(ROW).map(readRow);
  } finally {
    requests.disconnect();
  }
}

// The digits at both ends of a row's id seem to be the time at which it was drawn.
const mailId = (rowId) => /^\d{13}_(.+)\d{13}Dom$/.exec(rowId)?.[1] ?? rowId;

function readRow(row) {
  const label = /^(.*) 发件人\s*[:：]\s*(.*) 时间\s*[:：]\s*(.*)$/s.exec(row.getAttribute("aria-label") ?? "") ?? [];
  const subject = row.querySelector("span.da0");
  if (!subject && label.length === 0) throw new Error("163 Mail has changed: a row has no subject.");
  return {
    id: mailId(row.id),
    sender: words(row.querySelector('[sign="start-from"] .nui-user')) || (label[2] ?? ""),
    subject: subject ? words(subject) : label[1],
    date: row.querySelector(".eO0")?.title ?? label[3] ?? "",
    isUnread: row.querySelector("b.nui-ico-unread") !== null,
    hasAttachment: row.querySelector(".nui-ico-att") !== null,
    summary: words(row.querySelector(".fQ0 .il0")),
  };
}

// Set while the hash may name the inbox although other rows are showing: after a search, or a switch that timed out.
let elsewhere = false;

const inInbox = () => !elsewhere && /mbox\.ListModule\|.*"fid":1[,}]/.test(decodeURIComponent(location.hash));

async function inbox() {
  const request = /func=mbox:listMessages/;
  if (inInbox() && !openMail()) return readList([], request);
  elsewhere = true;
  const emails = await readList(visible(ROW), request, () => {
    const [folder] = visible('[title="收件箱"]').filter((el) => !el.closest(ROW));
    if (folder) folder.click();
    else location.hash = INBOX;
  });
  elsewhere = false;
  return emails;
}

async function search({ keyword }) {
  const box = await until(() => visible('input[aria-label*="搜索"]')[0] ?? visible("input.nui-ipt-input")[0]);
  if (!box) return { error: "163 Mail shows no search box. Sign in, and open the mailbox." };
  elsewhere = true;
  const emails = await readList(visible(ROW), /func=[^&]*search/i, () => {
    box.focus();
    box.value = keyword;
    for (const type of ["input", "change"]) box.dispatchEvent(new Event(type, { bubbles: true }));
    for (const type of ["keydown", "keyup"]) {
      box.dispatchEvent(new KeyboardEvent(type, { key: "Enter", keyCode: 13, which: 13, bubbles: true }));
    }
  });
  return { keyword, ...page(emails) };
}

const page = (emails, limit = Infinity) => ({
  count: Math.min(limit, emails.length),
  onThisPage: emails.length,
  emails: emails.slice(0, limit),
});

function bodyOf(mail) {
  const loaded = [...mail.querySelectorAll("iframe")].map((frame) => frame.contentDocument);
  return loaded
    .filter((inner) => inner?.readyState === "complete")
    .map((inner) => inner.querySelector("#content, .netease_mail_readhtml"))
    .find(Boolean);
}

/** From, to and date have no markup of their own: each is the text after its label. */
function headerOf(mail, subject) {
  const text = mail.innerText.replace(/\s+/g, " ");
  const below = text.slice(text.indexOf(subject) + subject.length);
  const next = "(?=(?:收 ?件 ?人|抄 ?送 ?人?|时 ?间|附 ?件) ?[:：]|$)";
  const after = (label) => new RegExp(`${label} ?[:：](.*?)${next}`).exec(below)?.[1].trim() ?? "";
  const people = (label) => after(label).replace(/(^|>| )\+(?: [^@]*)?$/, "$1").trim();
  const date = after("时 ?间");
  return {
    from: people("发 ?件 ?人"),
    to: people("收 ?件 ?人"),
    date: /^.*?\d:\d\d(?: ?[(（][^)）]*[)）])?/.exec(date)?.[0] ?? date,
  };
}

function attachmentsOf(mail) {
  return [...mail.querySelectorAll('ul.qs0 > li.lh0, ul[id$="_ulCommonAttachItem"] > li')].map((item) => {
    const name = words(item.querySelector("strong.dh0, .dn0 .cg0"));
    const rest = words(item.querySelector("td.gx0") ?? item).replace(name, " "); // the size is glued to the name
    const links = [...item.querySelectorAll("a")];
    const link = links.find((a) => words(a) === "下载") ?? item.querySelector("a.js-component-link.cK0");
    return { name, size: /\d[\d.]*\s?[BKMG]/.exec(rest)?.[0] ?? "", link };
  });
}

// Two mails can share a subject, so a body that was read as one mail is never taken for another.
const readAs = new WeakMap();

async function openEmail({ emailId }) {
  const id = mailId(emailId);
  const row = [...visible(ROW), ...document.querySelectorAll(ROW)].find((each) => mailId(each.id) === id);
  if (!row) return { error: `No mail ${emailId} is listed. List or search first, and take an id from there.` };
  const { subject } = readRow(row);
  row.click(); // the row itself: it also holds a control that deletes the mail
  const mail = await until(() => {
    const open = openMail();
    const body = open && words(open.querySelector('h1[id*="h1Subject"]')).startsWith(subject) && bodyOf(open);
    return body && (readAs.get(body) ?? id) === id && open;
  });
  if (!mail) return { error: `163 Mail did not show the text of "${subject}". The site is slow or has changed.` };
  readAs.set(bodyOf(mail), id);
  const attachments = attachmentsOf(mail).map(({ name, size }) => ({ name, size }));
  const body = bodyOf(mail).innerText.trim();
  const detail = { subject, ...headerOf(mail, subject), body, attachments, hasAttachment: attachments.length > 0 };
  return { status: "opened", emailId, detail };
}

function download({ attachmentName }) {
  const mail = openMail();
  if (!mail) return { error: "No mail is open. Call open_email first." };
  const attachments = attachmentsOf(mail);
  const named = attachments.filter(({ name }) => name === attachmentName);
  const wanted = named.length === 0 && attachmentName === "all" ? attachments : named.slice(0, 1);
  const availableAttachments = attachments.map(({ name }) => name);
  if (wanted.length === 0) return { error: `This mail has no attachment ${attachmentName}.`, availableAttachments };
  // Several clicks in a row would cancel each other, so several files come as the site's own archive.
  const link = wanted.length > 1 ? mail.querySelector('a[title*="下载全部"]') : wanted[0].link;
  if (!link) return { error: "163 Mail shows no link for that. Try one file at a time.", availableAttachments };
  link.click();
  return { status: "downloading", attachmentName, files: wanted.map(({ name }) => name) };
}

function pageInfo() {
  const composing = visible('[id^="_dvModuleContainer_compose"]').length > 0;
  const list = inInbox() ? "inbox" : visible(ROW).length > 0 ? "list" : "other";
  const pageType = composing ? "composing" : openMail() ? "email_detail" : list;
  return { url: location.origin + location.pathname, title: document.title, pageType };
}

const needsText = (name, description) => ({
  type: "object",
  properties: { [name]: { type: "string", pattern: "\\S", description } },
  required: [name],
});
const mayLimit = {
  type: "object",
  properties: { limit: { type: "integer", minimum: 1, description: "The most to return. 20 if left out." } },
};

window.__webmcpRegister({
  name: "163-mail",
  match: ["mail.163.com"],
  tools: [
    {
      name: "list_emails",
      description: "List the mails on the first page of the 163 Mail inbox.",
      parameters: mayLimit,
      handler: async ({ limit = 20 }) => page(await inbox(), limit),
    },
    {
      name: "get_unread_emails",
      description: "List the unread mails on the first page of the inbox.",
      parameters: mayLimit,
      handler: async ({ limit = 20 }) => page((await inbox()).filter((email) => email.isUnread), limit),
    },
    {
      name: "search_emails",
      description: "Search 163 Mail and list the first page of results.",
      parameters: needsText("keyword", "What to search for."),
      handler: search,
    },
    {
      name: "open_email",
      description: "Open a listed mail and read it. This marks it as read.",
      parameters: needsText("emailId", "An id from a list or a search."),
      handler: openEmail,
    },
    {
      name: "download_attachment",
      description: "Save an attachment of the open mail to the browser's download folder; several come as one archive.",
      parameters: needsText("attachmentName", 'An exact file name, or "all".'),
      handler: download,
    },
    {
      name: "navigate_to_inbox",
      description: "Go back to the inbox.",
      handler: async () => ({ status: "success", count: (await inbox()).length }),
    },
    {
      name: "get_current_page_info",
      description: "Say which view is open: inbox, list, email_detail, composing or other.",
      handler: pageInfo,
    },
  ],
});

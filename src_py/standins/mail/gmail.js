const DATE = "Tue, Mar 3, 2026, 9:15 AM";
const person = (kind, name, email) => h(`span.${kind}`, { name, email }, name);

function row(mail) {
  const onclick = () => (location.hash += `/FMfcgz${mail.id}`);
  const ids = { "data-legacy-thread-id": mail.id, "data-thread-id": `#thread-f:${BigInt(`0x${mail.id}`)}` };
  const sender = h("td", {}, h("div.yW", {}, person(mail.unread ? "zF" : "yP", mail.name, mail.address)));
  const date = h("td.xW", {}, h("span", { title: DATE }, "Mar 3"));
  const subject = h("td", {}, h("span.bog", {}, h("span", ids, mail.subject)));
  const snippet = h("td", {}, h("span.y2", {}, ` - ${mail.bodies.at(-1)}`));
  const hasFiles = Object.keys(mail.files).length > 0;
  const first = `tr.zA.${mail.unread ? "zE" : "yO"}`;
  if (layout === "split") {
    const clip = h("td.yf", {}, hasFiles && h("img", { alt: "Attachment" }));
    return [h(`${first}.apv`, { onclick }, sender, date, clip), h("tr", {}, subject), h("tr", {}, snippet)];
  }
  return h(first, { onclick }, sender, subject, snippet, h("td", {}, hasFiles && h("div.brd", {})), date);
}

function list(mails) {
  const notice = mails.length === 0 && h("table", {}, h("tr", {}, h("td.TC", {}, "No messages matched your search.")));
  const range = mails.length > 0 && h("span.Dj", {}, `1–${mails.length} of ${mails.length}`);
  return h("div", {}, range, h("div", { gh: "tl" }, h("table", {}, mails.map(row)), notice));
}

function card(mail, name) {
  const url = (disp) => `${location.origin}/mail/u/1/?${new URLSearchParams({ view: "att", th: mail.id, attid: name, disp })}`;
  const size = `${mail.files[name].length} B`;
  const label = h("span.aV3", {}, name);
  if (layout === "split") return h("span.aZo", {}, h("a", { href: url("inline") }, label), h("span.SaH2Ve", {}, size));
  const element = h("span.aZo", {}, label, h("div.aYp", {}, h("span", {}, size)));
  setTimeout(() => element.setAttribute("download_url", `text/plain:${name}:${url("safe")}`), 150);
  return element;
}

function message(mail, index) {
  const last = index === mail.bodies.length - 1;
  const header = () => h("div.gE", {}, person("gD", mail.name, mail.address), h("span.g3", { title: DATE }, "Mar 3"));
  const whole = () =>
    h("div.adn", { "data-message-id": `#msg-f:${index}` }, header(), [
      h("span.hb", {}, person("g2", "me", "me@example.com")),
      h("div.ii.gt", {}, h("div.a3s", {}, mail.bodies[index])),
      last && h("div.aQH", {}, Object.keys(mail.files).map((name) => card(mail, name))),
    ]);
  if (last) return h("div.h7", {}, whole());
  const wrapper = index === 0 ? h("div.kv", {}, header()) : h("div.kQ", {}, "⋯");
  wrapper.onclick = async () => {
    const folded = wrapper.className === "kQ";
    if (!folded) await load(`/sync/thread/${mail.id}`);
    wrapper.className = folded ? "kv" : "h7";
    wrapper.replaceChildren(folded ? header() : whole());
  };
  return wrapper;
}

async function render() {
  const hash = location.hash;
  const segments = hash.slice(1).split("/");
  const searching = segments[0] === "search";
  const threadId = segments[searching ? 2 : 1]?.replace("FMfcgz", "");
  const query = searching ? `?q=${segments[1]}` : "";
  const found = await load(threadId ? `/sync/thread/${threadId}` : `/sync/list${query}`);
  if (hash !== location.hash || !found) return;
  const heading = h("h2.hP", { "data-legacy-thread-id": found.id }, found.subject);
  showOnly(threadId ? h("div", {}, heading, found.bodies.map((_, index) => message(found, index))) : list(found));
}

addEventListener("hashchange", render);
if (location.hash) render();
else location.hash = "#inbox";

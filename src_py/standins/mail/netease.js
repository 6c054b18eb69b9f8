const DATE = "2026年03月03日 09:15 (星期二)";
const sid = new URLSearchParams(location.search).get("sid");
const address = (path, query) => `/js6/${path}?${new URLSearchParams({ sid, ...query })}`;
const call = (func, query) => load(address("s", { func, ...query }), { method: "POST" });
const go = (name, state) => (location.hash = `#module=${encodeURIComponent(`${name}|${JSON.stringify(state)}`)}`);
const container = (name, ...children) => h("div", { id: `_dvModuleContainer_${name}_${Date.now()}` }, children);

function row(mail) {
  const attributes = {
    sign: "letter",
    id: `${Date.now()}_${mail.id}${Date.now()}Dom`,
    "aria-label": `${mail.subject} 发件人 ： ${mail.name} 时间： ${DATE}`,
    onclick: () => go("read.ReadModule", { id: mail.id, mid: mail.id }),
  };
  return h("div", attributes, [
    h(mail.unread ? "b.nui-ico-unread" : "b.nui-ico-read", {}),
    h("div", { sign: "start-from" }, h("span.nui-user", {}, mail.name)),
    h("div.il0", {}, h("span.da0", {}, mail.subject)),
    h("div.fQ0", {}, h("span.il0", {}, mail.bodies[0])),
    Object.keys(mail.files).length > 0 && h("b.nui-ico-att", {}),
    h("div.eO0", { title: DATE }, "昨日"),
    h("b", { sign: "trash", onclick: () => call("mbox:deleteMessages", { mid: mail.id }) }, "删除"),
  ]);
}

function attachments(mail) {
  const href = (query) => address("read/readdata.jsp", { mid: mail.id, mode: "download", ...query });
  const items = Object.entries(mail.files).map(([name, content], part) =>
    layout === "default"
      ? h("li.lh0", {}, h("table", {}, h("tr", {}, h("td.gx0", {}, h("strong.dh0", {}, name), `${content.length}B`))), [
          h("a", { href: "#preview" }, "预览"),
          h("a", { href: href({ part }) }, "下载"),
        ])
      : h("li", {}, h("div.dn0", {}, h("span.cg0", {}, name), `${content.length}B`), [
          h("a.js-component-link.cK0", { href: href({ part }) }, "保存"),
        ]),
  );
  const all = h("a", { title: "打包下载全部附件", href: href({}) }, "打包下载");
  return items.length > 0 && [h("div", {}, `附 件：${items.length} 个`), all, h(...attachmentList(), items)];
}
const attachmentList = () => (layout === "default" ? ["ul.qs0", {}] : ["ul", { id: "7_ulCommonAttachItem" }]);

async function read(mid) {
  const subject = h("h1", { id: `${Date.now()}_h1Subject` });
  const view = container("read.ReadModule", subject);
  showOnly(view);
  const mail = await call("mbox:readMessage", { mid });
  subject.textContent = mail.subject;
  const colon = layout === "default" ? "：" : ":";
  view.append(
    h("div", {}, [
      h("div", {}, `发件人${colon}${mail.name}<${mail.address}> +`),
      h("div", {}, `收件人${colon}我<me@163.com> +`),
      h("div", {}, `时 间${colon}${DATE} 升级会员，畅享更多`),
      attachments(mail),
      h("iframe", { id: layout === "default" ? "7_frameBody" : "", src: address("read/readhtml.jsp", { mid }) }),
    ]),
  );
}

async function render() {
  const [, name, state] = /^#module=(.*?)\|(.*)$/s.exec(decodeURIComponent(location.hash)) ?? [];
  if (!name) return showOnly(container("welcome.WelcomeModule", "欢迎"));
  const { mid, keyword } = JSON.parse(state);
  if (mid) return read(mid);
  const mails = await (keyword ? call("mbox:searchMessages", { q: keyword }) : call("mbox:listMessages"));
  showOnly(container(name, mails.map(row)));
}

function onkeyup({ keyCode, target }) {
  if (keyCode === 13) go("search.SearchModule", { keyword: target.value, at: Date.now() });
}

const toInbox = () => go("mbox.ListModule", { fid: 1, order: "date", desc: true });
document.body.append(
  h("input.nui-ipt-input", layout === "default" ? { "aria-label": "邮件搜索", onkeyup } : { onkeyup }),
  h("span.nui-tree-item-text", layout === "default" ? { title: "收件箱", onclick: toInbox } : {}, "收件箱"),
);
addEventListener("hashchange", render);
render();

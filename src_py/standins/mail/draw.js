/** An element from a tag with classes, such as "td.yf", its attributes and its children. */
function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else element.setAttribute(key, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** As in the real apps, earlier views stay in the document, hidden. */
function showOnly(view) {
  for (const other of document.querySelectorAll("[data-view]")) other.style.display = "none";
  view.dataset.view = "";
  view.style.display = "";
  if (!view.isConnected) document.body.append(view);
}

const load = async (url, options) => (await fetch(url, options)).json();

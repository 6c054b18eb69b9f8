// The real editors that the sites use. Each mounts in `place`, and gives its text box and its own idea of its text.
// `require` runs a library only in the page that needs it.

const linesOf = (doc) => doc.textBetween(0, doc.content.size, "\n", "\n");

function render(container, content) {
  require("react-dom").flushSync(() => require("react-dom/client").createRoot(container).render(content));
  return container.firstChild;
}

function prosemirror(place) {
  const { EditorState } = require("prosemirror-state");
  const { EditorView } = require("prosemirror-view");
  const { schema } = require("prosemirror-schema-basic");
  const view = new EditorView(place, { state: EditorState.create({ schema }) });
  return { box: view.dom, text: () => linesOf(view.state.doc), view };
}

function tiptap(place) {
  const { Editor } = require("@tiptap/core");
  const { StarterKit } = require("@tiptap/starter-kit");
  const editor = new Editor({ element: place, extensions: [StarterKit] });
  return { box: editor.view.dom, text: () => linesOf(editor.state.doc), view: editor.view };
}

function lexical(place, rich) {
  const { $getRoot, createEditor } = require("lexical");
  const { HeadingNode, QuoteNode, registerRichText } = require("@lexical/rich-text");
  const { HEADING, QUOTE, TEXT_FORMAT_TRANSFORMERS, registerMarkdownShortcuts } = require("@lexical/markdown");
  const box = place.appendChild(Object.assign(document.createElement("div"), { contentEditable: true }));
  const editor = createEditor({ nodes: [HeadingNode, QuoteNode], onError: reportError });
  editor.setRootElement(box);
  if (rich) {
    registerRichText(editor);
    registerMarkdownShortcuts(editor, [HEADING, QUOTE, ...TEXT_FORMAT_TRANSFORMERS]);
  } else require("@lexical/plain-text").registerPlainText(editor);
  editor.update(() => $getRoot().append(require("lexical").$createParagraphNode()), { discrete: true });
  return { box, text: () => editor.read(() => $getRoot().getTextContent()) };
}

function quill(place, Quill) {
  const editor = new Quill(place);
  return { box: editor.root, text: () => editor.getText().slice(0, -1) };
}

function textarea(place) {
  const box = place.appendChild(document.createElement("textarea"));
  let heard = "";
  box.addEventListener("input", () => (heard = box.value));
  return { box, text: () => heard };
}

function react(place, accept = (text) => text) {
  let text;
  function Controlled() {
    const [value, setValue] = require("react").useState("");
    text = value;
    return <textarea value={value} onChange={(event) => setValue(accept(event.target.value))} />;
  }
  return { box: render(place, <Controlled />), text: () => text };
}

const editors = {
  prosemirror,
  tiptap,
  "lexical-plain": (place) => lexical(place, false),
  "lexical-rich": (place) => lexical(place, true),
  "quill-1": (place) => quill(place, require("quill1")),
  "quill-2": (place) => quill(place, require("quill").default),
  textarea,
  react,
};

// As on the sites, React draws the place, and knows nothing of what an editor puts there.
window.mount = (name, option) => {
  const root = document.createElement("div");
  document.getElementById("place").replaceChildren(root);
  window.editor = editors[name](render(root, <div />), option);
  window.box = Object.assign(editor.box, { id: "prompt-textarea" });
};

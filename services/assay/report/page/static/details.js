
// Shows the model or response that the address names, such as #response-12.

const dialog = document.getElementById("details");
const article = dialog.querySelector("article");

function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const scrolledTo = new Map();
let showing = "";

async function follow() {
  const link = location.hash;
  if (dialog.open) scrolledTo.set(showing, article.scrollTop);
  if (!/^#(model|response)-/.test(link)) return dialog.close();
  const packed = document.getElementById(`packed-${link.slice(1)}`);
  const html = packed
    ? await unpack(packed.textContent)
    : '<h2 id="details-title">That is not in this page</h2>';
  if (link !== location.hash) return;
  article.innerHTML = html; // It was escaped before it was packed.
  if (!dialog.open) dialog.showModal();
  article.focus();
  article.scrollTop = scrolledTo.get(link) ?? 0;
  showing = link;
}

dialog.addEventListener("close", () => {
  scrolledTo.clear();
  if (location.hash === showing) history.pushState(null, "", location.href.split("#")[0]);
});
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
addEventListener("hashchange", follow);
follow();

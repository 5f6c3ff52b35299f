// A browser loads no modules or workers from a file, so this is a plain script.

if (location.protocol === "file:") {
  const notice = Object.assign(document.createElement("p"), { id: "not-served" });
  notice.textContent =
    "This page must be served. In its folder, run “python3 -m http.server --bind 127.0.0.1”, " +
    "then open http://127.0.0.1:8000/.";
  document.body.replaceChildren(notice);
}

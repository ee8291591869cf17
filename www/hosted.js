// How index.html finds its engine, and has itself saved for use offline. tala.html has `single-file.js` in its place.
{
  /** @param {string} name */
  const meta = (name) => document.querySelector(`meta[name=${name}]`)?.getAttribute("content") ?? "";
  const engine = new URL(meta("tala-engine"), location.href);
  /** @type {Record<string, string>} */
  const starters = {};

  window.talaUrl = (file) => {
    const url = new URL(file, engine).href;
    if (!file.endsWith(".js")) return url;
    // A worker inherits the page's content security policy only if it starts from a blob.
    const starter = new Blob([`importScripts(${JSON.stringify(url)})`], { type: "text/javascript" });
    starters[file] ??= URL.createObjectURL(starter);
    return starters[file];
  };

  const started = new Promise((resolve) => addEventListener("TrunkApplicationStarted", resolve));

  const saveForOffline = async () => {
    // The lock ends with the tab. Until then, the service worker deletes none of the files that it names.
    const files = meta("tala-files").split(" ");
    const name = files.map((file) => new URL(file, location.href)).join(" ");
    await new Promise((held, denied) => {
      navigator.locks.request(name, { mode: "shared" }, () => new Promise(() => held(name))).catch(denied);
    });
    // Someone who only scrolls past a frame should not download the model.
    if (window !== top) return;

    const { serviceWorker } = navigator;
    await serviceWorker.register("service-worker.js");
    let asking = 0;
    serviceWorker.onmessage = ({ data: isSaved }) => {
      clearInterval(asking);
      if (isSaved) document.getElementById("saved-offline")?.removeAttribute("hidden");
    };
    const [registration] = await Promise.all([serviceWorker.ready, started]);
    const ask = () => registration.active?.postMessage("save");
    const save = () => {
      clearInterval(asking);
      asking = window.setInterval(ask, 20_000);
      ask();
    };
    addEventListener("online", save);
    serviceWorker.addEventListener("controllerchange", save);
    save();
  };
  // Without storage, or without HTTPS, the page still works online.
  saveForOffline().catch(() => {});
}

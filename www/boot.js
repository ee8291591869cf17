// What cannot wait for the wasm module: the theme, before the first paint, and a message if the module fails.
{
  const root = document.documentElement;
  const asked = new URLSearchParams(location.search).get("theme");
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const setTheme = () => {
    root.dataset.theme = asked === "light" || asked === "dark" ? asked : dark.matches ? "dark" : "light";
  };
  setTheme();
  dark.addEventListener("change", setTheme);

  /** @param {unknown} cause */
  const fail = (cause) => {
    // Once the page runs, only a trap in the module ends it. An extension's errors do not.
    if (!document.querySelector(".loading") && !(cause instanceof WebAssembly.RuntimeError)) return;
    root.dataset.failed = "";
    document.getElementById("failed")?.removeAttribute("hidden");
  };
  // Capturing also hears a script that did not download.
  addEventListener("error", (event) => event.target instanceof HTMLLinkElement || fail(event.error), true);
  addEventListener("unhandledrejection", (event) => fail(event.reason));
}

import { createScreener } from "../tala.js";

const [posts, read, status, list] = ["posts", "read", "status", "results"].map(
  (id) => /** @type {HTMLInputElement} */ (document.getElementById(id)),
);
const HELP =
  "Some posts may mention death or self-harm. This page can misread jokes and lyrics. If you are thinking about suicide, " +
  "you can call one of the lines below right now. Nobody has been notified.";
const WORDS = { unsure: "Unsure", none: "No mention found", not_read: "Not read" };

/** @type {import("../tala.js").Screener | undefined} */
let screener;

read.addEventListener("click", async () => {
  read.disabled = true;
  status.textContent = "Reading…";
  list.replaceChildren();
  try {
    screener ??= await createScreener();
    const results = await screener.classify(posts.value.split("\n").filter((line) => line.trim()));
    for (const result of results) {
      const words = result.status === "symptom" ? `Mentions: ${result.symptoms.join(", ")}` : WORDS[result.status];
      list.appendChild(document.createElement("li")).textContent = words;
    }
    const passages = results.flatMap(({ evidence, unsure = [] }) => [...evidence, ...unsure]);
    const needsHelp = passages.some(({ symptom }) => symptom === "suicidal");
    status.textContent = needsHelp ? HELP : "Done. This says nothing about how you are.";
  } catch (error) {
    status.textContent = `Tala could not finish. ${error}`;
  }
  read.disabled = false;
});

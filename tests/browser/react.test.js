/* global app */
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { createDispatcher } from "softland";
import { ErrorBoundary, useNotices, useRunState } from "softland/react";
import { bundle, launch } from "../support/browser.js";
import { secret } from "../support/cases.js";
import { EXPIRED, SERVER, STEPS } from "../support/notices.js";
import { newTab, servePage } from "../support/page.js";

/** sonner and react-hot-toast need inline styles. */
const LAX = "default-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Renders the JSX `view` in StrictMode, or hydrates `html` with it. */
async function render(t, setUp, view, { html, ...serving } = {}) {
  const script = await bundle(`
    import { StrictMode, useEffect } from "react";
    import { createRoot, hydrateRoot } from "react-dom/client";
    import { createDispatcher } from "softland";
    const dispatcher = createDispatcher();
    const app = (globalThis.app = { dispatcher, reports: [] });
    dispatcher.on("report", (report) => app.reports.push(report));
    ${setUp}
    function Page() {
      useEffect(() => void (app.isReady = true), []);
      return ${view};
    }
    const [container, page] = [document.querySelector("#root"), <StrictMode><Page /></StrictMode>];
    ${html ? "hydrateRoot(container, page)" : "createRoot(container).render(page)"};
  `);
  const url = await servePage(t, script, `<div id="root">${html ?? ""}</div>`, serving);
  const page = await newTab(t, browser, { mayViolate: serving.policy === LAX });
  await page.goto(url);
  await page.waitForFunction(() => app.isReady);
  return {
    page,
    send: (...frames) => page.evaluate((all) => all.forEach((it) => app.dispatcher.dispatch(it)), frames),
  };
}

const STATUS = 'import { Status } from "./examples/react/status.jsx";';

test("the hooks follow notices and the run state, and share one store with mountNotices", async (t) => {
  const setUp = `${STATUS} import { mountNotices } from "softland/ui"; mountNotices(dispatcher);`;
  const { page, send } = await render(t, setUp, "<Status dispatcher={dispatcher} />");
  await send({ type: "state", state: "running" }, SERVER, SERVER);
  await page.locator("output", { hasText: "error" }).waitFor();
  assert.deepEqual(await page.locator("#root li").allTextContents(), ["Server problem Dismiss"]);
  assert.equal(await page.locator(".card").count(), 1);
  await page.locator("#root button").click();
  await page.locator(".card").waitFor({ state: "detached" });
  assert.equal(await page.locator("#root li").count(), 0);
});

test("a press on the app's own Dismiss does not bring back what was dismissed before", async (t) => {
  const { page, send } = await render(t, STATUS, "<Status dispatcher={dispatcher} />");
  await send(SERVER, { error: "request timed out" });
  for (const name of ["Server problem", "No answer in time"]) await page.getByText(name).getByRole("button").click();
  await send(SERVER, { error: "insufficient_quota" });
  await page.locator("li").waitFor();
  assert.deepEqual(await page.locator("li").allTextContents(), ["Usage limit reached Dismiss"]);
});

test("a notice from a child's first effect survives StrictMode", async (t) => {
  const setUp = `${STATUS} function Child() {
    useEffect(() => void (app.shown ??= dispatcher.showErrorToast("request timed out")), []);
  }`;
  const { page } = await render(t, setUp, "<Status dispatcher={dispatcher}><Child /></Status>");
  await page.locator("li").waitFor();
  assert.deepEqual(await page.locator("li").allTextContents(), ["No answer in time Dismiss"]);
});

test("N9: useNotices tries its refresh once before it gives the expired session", async (t) => {
  const setUp = `import { useNotices } from "softland/react";
    app.refreshes = 0;
    const Session = () => useNotices(dispatcher, { refresh: async () => ++app.refreshes > 1 }).session?.notice.title;`;
  const { page, send } = await render(t, setUp, "<Session />");
  await send(...Array(20).fill(EXPIRED));
  await page.getByText("Your session has expired").waitFor();
  assert.equal(await page.evaluate(() => app.refreshes), 1);
});

test("the boundary shows a safe notice, reports once, and renders its children again on request", async (t) => {
  const password = secret("password");
  const setUp = `${STATUS} function Orders() {
    if (!app.isFixed) throw new Error("cannot read postgresql://app:${password}@db.internal/orders");
    return "All orders";
  }`;
  const { page } = await render(t, setUp, "<Status dispatcher={dispatcher}><Orders /></Status>");
  assert.match(await page.getByRole("alert").textContent(), /^Something went wrong/);
  const reports = await page.evaluate(() => app.reports);
  assert.deepEqual(
    reports.map(({ source, details, metadata }) => [source, details, metadata.components[0]]),
    [["react", "cannot read [database_url]", "Orders"]],
  );
  assert.ok(!(JSON.stringify(reports) + (await page.content())).includes(password));
  await page.evaluate(() => (app.isFixed = true));
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByText("All orders").waitFor();
});

test("the boundary gives the app's fallback a notice, whatever was thrown", async (t) => {
  const setUp = 'import { ErrorBoundary } from "softland/react"; function Odd() { throw null; }';
  const view = "<ErrorBoundary dispatcher={dispatcher} fallback={(notice) => notice.kind}><Odd /></ErrorBoundary>";
  const { page } = await render(t, setUp, view);
  assert.equal(await page.locator("#root").textContent(), "unknown");
});

test("the server renders no notice or state of its own, and the page hydrates without a mismatch", async (t) => {
  function Summary({ dispatcher }) {
    return `${useRunState(dispatcher)} ${useNotices(dispatcher).toasts.length}`;
  }
  const dispatcher = createDispatcher();
  const onServer = () =>
    renderToString(createElement(ErrorBoundary, { dispatcher }, createElement(Summary, { dispatcher })));
  onServer();
  dispatcher.setState("running");
  dispatcher.dispatch(SERVER);
  assert.equal(onServer(), "idle 0");

  const setUp = `import { useNotices, useRunState } from "softland/react"; dispatcher.setState("paused"); ${Summary}`;
  const { page } = await render(t, setUp, "<Summary dispatcher={dispatcher} />", { html: onServer() });
  await page.getByText("paused 0").waitFor();
});

for (const [recipe, toast] of Object.entries({ sonner: "[data-sonner-toast]", "hot-toast": "[role=status]" })) {
  test(`N7: the ${recipe} recipe shows 100 equal errors as one toast`, async (t) => {
    const setUp = `import { Toasts } from "./examples/react/${recipe}.jsx";`;
    const { page, send } = await render(t, setUp, "<Toasts dispatcher={dispatcher} />", { policy: LAX });
    await send(...Array(100).fill(SERVER), { error: "request timed out" });
    await page.locator(toast, { hasText: "took too long" }).waitFor();
    assert.equal(await page.locator(toast, { hasText: "couldn't finish the request" }).count(), 1);
  });

  test(`the ${recipe} recipe's toast goes with its problem, and a lasting one does not time out`, async (t) => {
    const setUp = `import { Toasts } from "./examples/react/${recipe}.jsx";
      import de from "softland/locales/de";
      import { connect } from "softland/recovery";
      Object.assign(app, { connect, de });`;
    const { page, send } = await render(t, setUp, "<Toasts dispatcher={dispatcher} />", { policy: LAX });
    const saying = (hasText) => page.locator(toast, { hasText });
    await page.clock.install({ time: 0 });
    await send({ error: "insufficient_quota" });
    await saying("used up").waitFor();
    await page.evaluate(() => app.dispatcher.resolve("quota"));
    await page.clock.runFor(2000);
    await saying("used up").waitFor({ state: "detached" });

    // The page's server takes no sockets.
    await page.evaluate(() => void (app.socket = app.connect("/", { dispatcher: app.dispatcher, maxAttempts: 1 })));
    await saying("couldn't be reached").waitFor();
    await send(SERVER);
    await saying("couldn't finish").waitFor();
    await page.clock.runFor(10_000);
    await saying("couldn't finish").waitFor({ state: "detached" });
    const { messages } = await page.evaluate(() => (app.dispatcher.setLocale(app.de), app.de));
    await saying(messages["network.message"]).waitFor();
    assert.equal(await page.locator(toast).count(), 1);
    await page.evaluate(() => app.socket.close());
    await page.locator(toast).waitFor({ state: "detached" });
  });
}

test("in the sonner recipe a dismissed toast stays away, and one whose Try again fails is back", async (t) => {
  const setUp = `import { Toasts } from "./examples/react/sonner.jsx";
    const actions = { retry: () => dispatcher.showErrorToast({ status: 500, message: "again" }) };`;
  const { page, send } = await render(t, setUp, "<Toasts dispatcher={dispatcher} actions={actions} />", {
    policy: LAX,
  });
  const toasts = page.locator("[data-sonner-toast]");
  await send(SERVER);
  await page.getByRole("button", { name: "Close toast" }).click();
  await toasts.waitFor({ state: "detached" });
  await send(SERVER, { error: "request timed out" });
  await page.getByText("No answer in time").waitFor();
  assert.equal(await toasts.count(), 1);
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByText("No answer in time").waitFor({ state: "detached" });
  await page.getByText("Server problem").waitFor();
});

test("useNotices moves a closed session to the toasts, and drops an action whose run is over", async (t) => {
  const setUp = `import { useNotices } from "softland/react";
    function View() {
      const { session, toasts, chat } = (app.hook = useNotices(dispatcher));
      return [[session], toasts, chat].map((list) => list.map((it) => it && (it.notice.action ?? "none"))).join("|");
    }`;
  const { page, send } = await render(t, setUp, "<View />");
  const shows = (text) => page.getByText(text, { exact: true }).waitFor();
  await send(EXPIRED, STEPS);
  await shows("sign-in||resume");
  await page.evaluate(() => app.hook.dismiss(app.hook.session.id));
  await send({ type: "state", state: "running" });
  await shows("|sign-in|none");
  await page.evaluate(() => app.hook.dismiss(app.hook.toasts[0].id));
  await shows("||none");
  await send(EXPIRED);
  await shows("|sign-in|none");
});

test("the useChat recipe explains a failed request and a failed stream, and retries them", async (t) => {
  const stream = (...parts) => [200, parts.map((part) => `data: ${JSON.stringify(part)}\n\n`).join("")];
  const text = [{ type: "text-start" }, { type: "text-delta", delta: "Hello there" }, { type: "text-end" }];
  const answers = [
    [503, JSON.stringify({ error: { type: "overloaded_error", message: "Overloaded" } })],
    stream({ type: "start" }, { type: "error", errorText: "The request timed out" }),
    stream({ type: "start" }, ...text.map((part) => ({ ...part, id: "t" })), { type: "finish" }),
  ];
  function chat(_, response) {
    const [status, body] = answers.shift();
    response.writeHead(status).end(body);
  }
  const setUp = 'import { Chat } from "./examples/react/chat.jsx";';
  const { page } = await render(t, setUp, "<Chat dispatcher={dispatcher} />", {
    policy: LAX,
    others: { "/api/chat": chat },
  });
  await page.getByLabel("Message").fill("Hi");
  await page.keyboard.press("Enter");
  for (const name of ["Service unavailable", "No answer in time"])
    await page.locator("form").getByRole("group", { name }).getByRole("button", { name: "Try again" }).click();
  await page.getByText("Hello there").waitFor();
  assert.equal(await page.locator(".card").count(), 0);
  assert.equal(await page.locator("[data-softland=toasts]").count(), 1);
});

test("the hooks wait for a dispatcher that is still null", async (t) => {
  const setUp = `import { useState } from "react";
    import { useNotices, useRunState } from "softland/react";
    function View() {
      const [given, setGiven] = useState(null);
      const { toasts, dismiss } = useNotices(given);
      const onClick = () => (dismiss(1), setGiven(dispatcher));
      return <button onClick={onClick}>{useRunState(given)} {toasts.length}</button>;
    }`;
  const { page, send } = await render(t, setUp, "<View />");
  await page.getByText("idle 0").click();
  await send({ type: "state", state: "running" }, SERVER);
  await page.getByText("error 1").waitFor();
});

test("the assistant-ui recipe shows clean text where the kit would print a marker", async (t) => {
  const setUp = `import * as Kit from "@assistant-ui/react";
    import { createDispatcher as createLight } from "softland/client";
    import { MessageError } from "./examples/react/assistant-ui.jsx";
    const light = createLight();
    const model = {
      async run() {
        throw new Error("No credit is left. [ref:7f3a9c2e] [softland:quota]");
      },
    };
    const Message = () => (
      <Kit.MessagePrimitive.Root>
        <Kit.ErrorPrimitive.Message id="plain" />
        <MessageError dispatcher={light} />
      </Kit.MessagePrimitive.Root>
    );
    function Thread() {
      app.runtime = Kit.useLocalRuntime(model);
      return (
        <Kit.AssistantRuntimeProvider runtime={app.runtime}>
          <Kit.ThreadPrimitive.Messages components={{ Message }} />
        </Kit.AssistantRuntimeProvider>
      );
    }
    // The kit throws a failed run's error again.
    addEventListener("unhandledrejection", (event) => event.preventDefault());`;
  const { page } = await render(t, setUp, "<Thread />", { policy: LAX });
  await page.evaluate(() => app.runtime.thread.append("Hi"));
  assert.match(await page.locator("#plain").textContent(), /\[softland:quota\]$/);
  assert.equal(
    await page.getByRole("alert").textContent(),
    "The credit or quota for this service is used up. Check your plan and billing to continue.",
  );
});

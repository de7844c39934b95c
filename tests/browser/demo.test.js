import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { KINDS, REASONS } from "softland/client";
import { root } from "../../scripts/shell.js";
import { launch } from "../support/browser.js";
import { secret } from "../support/cases.js";
import { assertAccessible, newTab } from "../support/page.js";

async function startServer(port = 0) {
  const options = { cwd: root, env: { ...process.env, PORT: String(port) }, stdio: ["ignore", "pipe", "inherit"] };
  const child = spawn(process.execPath, ["www/server.js"], options);
  const [output] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  return { child, url: String(output).match(/http:\/\/127\.0\.0\.1:\d+\//)[0] };
}

let browser, server, url;
before(async () => {
  ({ child: server, url } = await startServer());
  browser = await launch();
});
after(() => {
  server.kill();
  return browser?.close();
});

async function open(t, { address = url, ...options } = {}) {
  const page = await newTab(t, browser, { reducedMotion: "reduce", ...options });
  const frames = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(payload)));
  const response = await page.goto(address);
  assert.match(response.headers()["content-security-policy"], /default-src 'self'.*require-trusted-types-for/);
  return {
    page,
    frames,
    press: (name) => page.getByRole("button", { name }).press("Enter"),
    toast: (name) => page.locator(".toaster").getByRole("group", { name }),
    inChat: (name) => page.locator("#log").getByRole("group", { name }),
    ask: (text) =>
      page
        .getByLabel("Message", { exact: true })
        .fill(text)
        .then(() => page.keyboard.press("Enter")),
    reaches: (state) => page.locator(`#state[data-state=${state}]`).waitFor(),
  };
}

test("real frames give a chat notice, a toast and the session dialog, and no database password", async (t) => {
  const { page, frames, press, toast, inChat, reaches } = await open(t);
  await press("Leaked traceback");
  await inChat("A tool didn't work").getByText("Details").click();
  assert.match(await inChat("A tool didn't work").locator("pre").innerText(), /could not open \[database_url\]$/);
  const [, password] = frames.join().match(/postgresql:\/\/agent:(\w{24})@/);

  await press("No credit");
  await toast("Usage limit reached").waitFor();
  await press("Expired session");
  await page.getByRole("alertdialog", { name: "Your session has expired" }).waitFor();
  await reaches("error");

  const markup = await page.evaluate(() => {
    const within = (root) => [
      root,
      ...[...root.querySelectorAll("*")].flatMap((it) => (it.shadowRoot ? within(it.shadowRoot) : [])),
    ];
    return within(document.documentElement)
      .map((root) => root.innerHTML)
      .join();
  });
  assert.ok(markup.includes("[database_url]"));
  for (const hidden of [password, "/srv/agent", "db.internal"]) assert.ok(!markup.includes(hidden));

  await press("Sign in");
  await reaches("idle");
  await page.getByLabel("Message").fill("Hello");
  await page.keyboard.press("Enter");
  await page.getByText("nothing went wrong").waitFor();
  await reaches("finished");
});

test("a rate limit counts down and recovers", async (t) => {
  const { page, press, toast, reaches } = await open(t);
  await press("Rate limit");
  await reaches("rate_limited");
  await toast("Too many requests")
    .getByText(/in [1-4] second/)
    .waitFor();
  await page.getByText("The limit has lifted").waitFor();
  assert.equal(await toast("Too many requests").count(), 0);
});

test("a run carries on past a failed tool, and resumes after its step limit", async (t) => {
  const { page, press, inChat, reaches } = await open(t);
  await press("Tool failure");
  await reaches("finished");
  assert.equal(await inChat("A tool didn't work").count(), 1);
  await press("Step limit");
  await reaches("paused");
  await press(/^Resume$/);
  await page.getByText("Picking up at step 26").waitFor();
  await reaches("finished");
});

test("a storm of 1,000 errors is three toasts", async (t) => {
  const { page, frames, press } = await open(t);
  await press("Storm");
  await page.getByText("×334").waitFor();
  assert.deepEqual(await page.locator(".count").allTextContents(), ["×333", "×333", "×334"]);
  assert.ok(frames.length > 1000);
});

test("the panel marks a pasted error's secrets beside its notice, and the switch changes the language", async (t) => {
  const { page, press } = await open(t);
  const password = secret("password");
  await page.getByRole("textbox", { name: "Paste any error" }).fill(`<b>timed out</b>, password=${password}`);
  await page.locator("mark", { hasText: password }).waitFor();
  assert.equal(await page.locator("mark").count(), 1);
  assert.match(await page.locator("#marked").textContent(), /^<b>/);
  assert.equal(await page.locator("#notice strong").textContent(), "No answer in time");
  assert.ok(!(await page.locator("#notice").textContent()).includes(password));

  await page.getByLabel("Language").selectOption("ar");
  await press("No credit");
  for (const title of ["#notice strong[dir=rtl]", ".card[dir=rtl] strong"])
    assert.match(await page.locator(title).textContent(), /\p{Script=Arabic}/u);
});

for (const [colorScheme, width] of Object.entries({ light: 1280, dark: 320 })) {
  test(`the ${colorScheme} page fits ${width} px and has no axe-core violation`, async (t) => {
    const { page, press, reaches } = await open(t, { colorScheme, viewport: { width, height: 800 } });
    await press("Step limit");
    await reaches("paused");
    await press("No credit");
    await reaches("error");
    await assertAccessible(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  });
}

for (const [button, ending] of Object.entries({
  "Dropped connection": "Picking up the export",
  "Frozen server": "the index is rebuilt",
})) {
  test(`${button} is one toast until the socket is back, and no run or message is lost`, async (t) => {
    const { page, press, toast, ask } = await open(t);
    await press(button);
    await toast("Connection problem").waitFor();
    await ask("One");
    await ask("Two");
    await toast("Connection problem").waitFor({ state: "detached" });
    await page.locator(".answer[aria-busy=false]").nth(2).waitFor();
    const answers = await page.locator(".answer[aria-busy]").allTextContents();
    assert.deepEqual(
      answers.map((text) => [ending, "nothing went wrong"].findIndex((words) => text.includes(words))),
      [0, 1, 1],
    );
  });
}

test("going offline shows, and the run that it interrupts goes on as itself", async (t) => {
  const { page, press, toast, reaches } = await open(t);
  await press("Rate limit");
  await reaches("rate_limited");
  await page.context().setOffline(true);
  await toast("Connection problem").waitFor();
  await page.context().setOffline(false);
  await page.getByText("The limit has lifted. In short: most tickets are about late deliveries.").waitFor();
  await reaches("finished");
  assert.equal(await page.locator(".toaster .card").count(), 0);
});

test("a blank message is not sent, and opening or rating an older notice leaves the log where it is", async (t) => {
  const { page, press, inChat, ask } = await open(t, { viewport: { width: 1280, height: 600 } });
  await ask("   ");
  assert.equal(await page.locator(".question").count(), 0);
  for (let turn = 0; turn < 3; turn++) await press("Leaked traceback");
  await page.locator(".answer[aria-busy=false]").nth(2).waitFor();
  const distanceFromEnd = () =>
    page.locator("#log").evaluate((log) => log.scrollHeight - log.scrollTop - log.clientHeight);
  assert.ok((await distanceFromEnd()) < 2);

  const oldest = inChat("A tool didn't work").first();
  await oldest.getByText("Details").click();
  await oldest.getByRole("radio", { name: "2 out of 5" }).check();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  assert.ok((await distanceFromEnd()) > 100);
});

test("a long paste is sanitized whole, says that it is cut, and leaves its notice in view", async (t) => {
  const { page } = await open(t, { viewport: { width: 1280, height: 720 } });
  const key = secret("openai_legacy");
  // Chromium takes quadratic time to type line breaks, so the lines are few.
  const lines = `${"a word ".repeat(27)}a line\n`.repeat(102);
  await page.getByRole("textbox", { name: "Paste any error" }).fill(`${lines}${key} timed out`);
  await page.getByText("Only the first 20,000 characters").waitFor();
  assert.deepEqual(await page.locator("mark").allTextContents(), [key.slice(0, 8)]);
  const { y, height } = await page.locator("#notice").boundingBox();
  assert.ok(y + height < 720);
});

test("the browser's language is the default, and a reload or Back agrees with the menus", async (t) => {
  const { page } = await open(t, { locale: "de-AT" });
  const shown = async () => [
    await page.getByLabel("Language").inputValue(),
    await page.locator("#notice strong").getAttribute("lang"),
  ];
  assert.deepEqual(await shown(), ["de", "de"]);
  await page.getByLabel("Language").selectOption("pt-BR");
  await page.locator("#pasted").fill("request timed out");
  for (const leave of [() => page.reload(), () => page.goto(`${url}icon.svg`).then(() => page.goBack())]) {
    await leave();
    assert.deepEqual(await shown(), ["pt-BR", "pt-BR"]);
    assert.equal(await page.locator("#marked").textContent(), await page.locator("#pasted").inputValue());
  }
});

test("a reason has its own advice, a customer gets none about the model, and the panel names the row", async (t) => {
  const { page, press, inChat } = await open(t);
  await press("Retired model");
  await inChat("Model not available").getByRole("button", { name: "Open settings" }).waitFor();
  await page.locator("#pasted").fill("CUDA out of memory");
  await page.locator("#notice ul", { hasText: /reason: out_of_memory.*row: \w/ }).waitFor();

  await page.getByLabel("Audience").selectOption("customer");
  await page.locator("#notice strong", { hasText: "A problem on our side" }).waitFor();
  await press("Retired model");
  await inChat("A problem on our side").getByRole("button", { name: "Contact support" }).waitFor();
  await press("Broken history");
  await press(/^New chat$/);
  assert.equal(await page.locator("#turns").textContent(), "A new chat.");
});

test("a new chat leaves the old run and its queued turns behind", async (t) => {
  const { page, press, ask, reaches } = await open(t);
  await press("Broken history");
  await press("Rate limit");
  await reaches("rate_limited");
  await ask("Queued");
  await press(/^New chat$/);
  await reaches("idle");
  await ask("Hello");
  await page.locator(".answer[aria-busy=false]").waitFor();
  assert.match(
    await page.locator("#turns").textContent(),
    /^A new chat\.HelloThis time nothing went wrong[^]*before\.$/,
  );
});

test("a failed turn keeps a line in the chat, and a new chat takes its toast away", async (t) => {
  const { page, press, toast } = await open(t);
  await press("No credit");
  await page.locator(".answer", { hasText: "Not answered: Usage limit reached" }).waitFor();
  assert.equal(await page.locator("#state").textContent(), "Failed");
  await press("Broken history");
  await press(/^New chat$/);
  await toast("Usage limit reached").waitFor({ state: "detached" });
});

test("an outage shows as Reconnecting, and holds a run's Try again back until it is over", async (t) => {
  const { page, press, toast } = await open(t);
  await press("Storm");
  await page.locator(".answer[aria-busy=false]").waitFor({ state: "attached" });
  await page.context().setOffline(true);
  await toast("Connection problem").waitFor();
  assert.equal(await page.locator("#state").textContent(), "Reconnecting…");
  const again = page.locator(".toaster .card:not([data-kind=network]) .action").first();
  assert.equal(await again.isDisabled(), true);
  await page.context().setOffline(false);
  await toast("Connection problem").waitFor({ state: "detached" });
  await again.press("Enter");
  await page.getByText("nothing went wrong").waitFor();
});

test("each restart of the server in mid-answer ends the turn with a notice, and Try again works", async (t) => {
  let own = await startServer();
  t.after(() => own.child.kill());
  const { page, press, inChat, reaches } = await open(t, { address: own.url });
  for (let restart = 0; restart < 2; restart++) {
    // This run is silent for five seconds after its first frames.
    await press("Rate limit");
    await reaches("rate_limited");
    own.child.kill();
    await once(own.child, "exit");
    own = await startServer(new URL(own.url).port);
    await inChat("Answer cut off").getByRole("button", { name: "Try again" }).press("Enter");
    await reaches("finished");
    assert.match(await page.locator(".answer").last().textContent(), /^This time nothing went wrong[^.]*\.$/);
  }
  assert.equal(await page.getByText("The limit has lifted").count(), 0);
});

test("the page starts without the engine, which is a chunk of its own", async (t) => {
  const page = await newTab(t, browser);
  await page.route("**/*.js", async (route) => {
    const response = await route.fetch();
    return (await response.text()).includes("WebAssembly.Instance") ? route.abort() : route.fulfill({ response });
  });
  const refused = page.waitForEvent("requestfailed");
  await page.goto(url);
  await refused;
  await page.getByRole("button", { name: "Expired session" }).click();
  await page.getByRole("alertdialog", { name: "Your session has expired" }).waitFor();
});

test("on a phone, the chat and the failures are on the first screen, and a toast leaves the message box free", async (t) => {
  const { page, press, toast, inChat } = await open(t, { viewport: { width: 360, height: 640 } });
  await press("No credit");
  await press("Retired model");
  await inChat("Model not available").waitFor();
  const [card, log, shown, box, failure] = await Promise.all(
    [
      inChat("Model not available"),
      page.locator("#log"),
      toast("Usage limit reached"),
      page.locator("#composer"),
      page.getByRole("button", { name: "Retired model" }),
    ].map((it) => it.boundingBox()),
  );
  assert.ok(card.y >= log.y && shown.y + shown.height < box.y && failure.y + failure.height <= 640);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

test("the gallery has every kind and reason, by language, audience, theme and channel", async (t) => {
  const { page, press, toast } = await open(t, { address: `${url}gallery` });
  const card = (name) => page.locator(`#${name} .card`);
  await card(REASONS.at(-1)).waitFor();
  const ids = await page.locator("li:has(.card)").evaluateAll((all) => all.map(({ id }) => id));
  assert.deepEqual(ids, [...KINDS, ...REASONS]);
  assert.equal(new Set(await page.locator("li .message").allTextContents()).size, ids.length);
  await assertAccessible(page);

  await page.getByLabel("Audience").selectOption("customer");
  await card("missing_key").getByText("A problem on our side").waitFor();
  await press("Show timeout");
  await toast("No answer in time").waitFor();
  await press("Show session_expired");
  await page.getByRole("alertdialog").getByRole("button", { name: "Sign in" }).click();

  const { width } = await card("quota").boundingBox();
  for (const [menu, value] of Object.entries({ Language: "ar", Theme: "dark", Channel: "toast" }))
    await page.getByLabel(menu).selectOption(value);
  await page.reload();
  assert.equal(await card("quota").getAttribute("dir"), "rtl");
  assert.equal(await card("quota").evaluate((it) => getComputedStyle(it).backgroundColor), "rgb(29, 29, 33)");
  assert.ok((await card("quota").boundingBox()).width < width);
});

test("on a 320 px screen, every notice of the gallery fits in every language", async (t) => {
  const { page } = await open(t, { address: `${url}gallery`, viewport: { width: 320, height: 568 } });
  for (let index = 0; index < 8; index++) {
    await page.getByLabel("Language").selectOption({ index });
    const overflows = await page
      .locator(".card")
      .evaluateAll((all) => all.map((it) => it.scrollWidth > it.clientWidth && `${it.lang} ${it.ariaLabel}`));
    assert.deepEqual([overflows.length > 50, overflows.filter(Boolean)], [true, []]);
  }
});

test("a chat notice takes a rating and sends its report", async (t) => {
  const { page, press } = await open(t, { viewport: { width: 1280, height: 560 } });
  await press("Leaked traceback");
  await press("Details");
  await page.getByRole("radio", { name: "2 out of 5" }).check();
  const [send, log] = await Promise.all(
    [page.getByRole("button", { name: "Send feedback" }), page.locator("#log")].map((it) => it.boundingBox()),
  );
  assert.ok(send.y + send.height <= log.y + log.height + 1);
  await press("Send feedback");
  const [request] = await Promise.all([
    page.waitForRequest((it) => it.postData()?.includes('"report"')),
    press("Send report"),
  ]);
  assert.match(request.postDataJSON().items[0].details, /\[database_url\]$/);
  await page.getByText("Sent. Thank you.").nth(1).waitFor();
  await assertAccessible(page);
});

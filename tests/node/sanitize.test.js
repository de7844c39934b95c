import assert from "node:assert/strict";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import {
  createDispatcher,
  engineStatus,
  explain,
  explainResponse,
  redactions,
  sanitize,
  scrub,
  userMessage,
} from "softland";
import { compilePatterns } from "softland/patterns";
import { fill, leaked } from "../cases/secrets.mjs";
import { leakFault, readCases, readLeakCases, secret } from "../support/cases.js";
import { random } from "../support/random.js";

const cases = [...readLeakCases(), ...readCases("program-leaks")];
const password = secret("password");

test("the engine runs", () => assert.equal(engineStatus(), "ready"));

for (const [family, members] of Map.groupBy(cases, (item) => item.family)) {
  test(`leak cases: ${family}`, () => {
    for (const item of members) assert.equal(leakFault(sanitize, item), undefined, item.id);
  });
}

test("a case reads the same with CRLF, a byte-order mark, or inside a JSON string", () => {
  for (const item of cases.filter(({ text }) => !text.includes("\r"))) {
    const { text, hide } = fill(item, 1);
    for (const form of [text.replaceAll("\n", "\r\n"), `\ufeff${text}`, JSON.stringify({ message: text })]) {
      const output = sanitize(form);
      assert.equal(
        hide.find((value) => leaked(output, value)),
        undefined,
        `${item.id}: ${output}`,
      );
    }
  }
});

test("no notice holds what its case hides", () => {
  for (const item of cases) {
    const { text, hide } = fill(item, 1);
    const notice = JSON.stringify(explain(text));
    assert.equal(
      hide.find((value) => leaked(notice, value)),
      undefined,
      item.id,
    );
  }
});

test("no-break spaces and blanks at the ends of lines hide no less, and no more", () => {
  const squeeze = (text) => stripVTControlCharacters(text).replace(/\s+|"?\[\w+\]"?/g, "");
  for (const item of cases) {
    const { text } = fill(item, 1);
    for (const form of [
      text.replaceAll(" ", "\u00a0"),
      text.replace(/\r?\n/g, "  $&"),
      text.replace(/\r?\n/g, "\t$&"),
    ]) {
      assert.equal(squeeze(sanitize(form)), squeeze(sanitize(text)), item.id);
    }
  }
});

test("a long log is read as well as its entries are", () => {
  const entries = cases.map((item) => fill(item, 1));
  const output = sanitize(entries.map(({ text }) => text).join("\nnext entry\n")).split("next entry");
  assert.equal(output.length, entries.length);
  entries.forEach(({ id, hide }, at) =>
    assert.equal(
      hide.find((value) => leaked(output[at], value)),
      undefined,
      id,
    ),
  );
  assert.equal(sanitize(output.join("next entry")), output.join("next entry"));
});

test("a label is read through markup, and in the catalogues' languages", () => {
  for (const form of [
    "**Password:** @",
    "**API key**: `@`",
    "*Token:* @",
    "<b>API key:</b> @",
    'Password: <code class="a">@</code>',
    "<tr><th>Password</th>\n  <td>@</td></tr>",
    "<dt>Secret:</dt><dd><tt>@</tt></dd>",
    "| user | ana |\n| password | @ |",
    '<input value="@" name="password">',
    "__Password:__ @",
    "<p>Password:</p>\n<p>@</p>",
    "<div>API key</div><div>@</div>",
    "Password:<br/><pre>@</pre>",
    "|password|@|",
    "<meta name=app:secret content=@>",
    "Password:\n  @\n",
    "password\t@",
    "Secret - @",
    "Contraseña incorrecta: @",
    "密码错误：@",
    "credentials: admin / @",
    "with the credentials admin / @ from the file",
    "密码为@。",
    "您的密码是：@",
    "API 密钥 @ 无效",
    "パスワードは「@」です",
    "Contraseña: @",
    "la contraseña es @",
    "clave de API: @",
    "a senha é @",
    "Mot de passe\u202f: @",
    "le mot de passe est « @ »",
    "Das Passwort lautet @",
    "API-Schlüssel: @",
    "كلمة المرور: @",
    "مفتاح API: @",
  ]) {
    assert.equal(sanitize(form.replace("@", password)), form.replace("@", "[secret]"));
  }
});

test("a password may look like a word, a constant or a stand-in with a mark", () => {
  for (const value of ["letmein", "blessing", "EVERGREEN", "OPEN_SESAME", "yourself", "Invalid!", "n.u.l.l"]) {
    assert.equal(sanitize(`env PGPASSWORD=${value} psql`), "env PGPASSWORD=[secret] psql");
  }
});

test("capitals are a credential, unless they name a setting or a fault", () => {
  for (const form of ["Bad login: password=@", "password: @", '{"password":"@"}', "tool --api-key=@", "密码是@"]) {
    assert.equal(sanitize(form.replace("@", "CORRECT_HORSE")), form.replace("@", "[secret]"));
  }
  for (const text of ['{"password":"TOO_SHORT"}', "api_key=OPENAI_API_KEY", "password: ENOENT"]) {
    assert.equal(sanitize(text), text);
  }
});

test("under a secret's name, a value is hidden whatever it looks like", () => {
  for (const [form, value] of [
    ['{"password":"@"}', "ELEPHANT"],
    ['{"password":"@"}', "the red fox"],
    ['{"password":"@"}', "This is not my dog."],
    ['{"password":"@"}', "<hunter>2"],
    ['{"password":"@"}', "wrong-password"],
    ['{"api_key":"@"}', "abc"],
    ["password=@", "your-dog1"],
    ["cvv=@", "123"],
    ["sendemail.smtppass=@", "abc"],
    ["Invalid port '@'", "kepalopafebi"],
    ["Authorization: @", "opaque"],
    ["openssl rsa -passin 'pass:@' failed", "one two three"],
    ["db:\n  password: @\n  port: 5432", "the cat is out"],
    ["Login failed, password=@", "correct horse battery staple"],
    ["Server=localhost;Pwd=@;Encrypt=true", "open sesame"],
    ["my password is @", "sunshine"],
    ["ssh-keygen -p -P '@' -f id", "one two three"],
    ["ssh-keygen -N '@' -f id", "one two three"],
  ]) {
    assert.equal(sanitize(form.replace("@", value)), form.replace("@", "[secret]"));
  }
  assert.equal(sanitize('{"password":{"value":"a]b"},"n":1}'), '{"password":"[secret]","n":1}');
});

test("under a secret's name, placeholders and complaints stay", () => {
  for (const text of [
    "DB_PASSWORD: unbound variable",
    "sh: 1: API_TOKEN: parameter not set",
    "{'password': ['min length is 8']}",
    '{"password":{"_errors":["Too short"]},"token":[]}',
    '{"password":[{"message":"Pick another one","code":"reused"}]}',
    '{"password":"\\u5bc6\\u7801\\u4e0d\\u80fd\\u4e3a\\u7a7a"}',
    "export: db.password: bad variable name",
    "{'password': 'Shorter than minimum length 30'}",
    "{password=must not be blank}",
    'password=${DB_PASSWORD} token=<token> secret=**** pwd=%s api_key="your-api-key" pass=[REDACTED]',
    '{"text":"Enter the password: ","next":1}',
    "GET /login?password=&next=1",
    "usage: app [-h] --password PASSWORD [--verbose]",
    "option --oauth2-bearer: requires parameter",
    "expected login(token: bytes = b'')",
  ]) {
    assert.equal(sanitize(text), text);
  }
});

test("property: a random password survives whole nowhere, and in no part where its end is marked", () => {
  const { below } = random(3);
  const json = (text) => JSON.stringify(text).slice(1, -1);
  const forms = [
    ['{"user":"ana","password":"@","n":1}', json],
    ['{"api_key":{"value":"@"}}', json, '{"api_key":"[secret]"}'],
    ['{"Authorization":"Bearer @"}', json],
    ["{'password': '@', 'n': 1}", (text) => text.replace(/['\\]/g, "\\$&")],
    ["db:\n  password: '@'\n  port: 1", (text) => text.replaceAll("'", "''")],
    ["GET https://example.com/?user=ana&password=@&n=1 failed", encodeURIComponent],
    ["GET https://ana:@@example.com/v1 failed", String, "GET [url] failed"],
    ["login failed: password=@ for ana"],
    ["db:\n  password: @\n  port: 1"],
    ["X-Api-Key: @\r\nAccept: */*"],
    ["Authorization: Bearer @\r\nAccept: */*"],
    ["Cookie: sid=@\r\nAccept: */*"],
  ];
  for (let round = 0; round < 2000; round++) {
    const value = String.fromCharCode(...Array.from({ length: 8 + below(13) }, () => 33 + below(94)));
    for (const [form, encode, expected = form.replace("@", "[secret]")] of forms) {
      const text = form.replace("@", () => encode?.(value) ?? value);
      // In YAML a last backslash reads as an escape, and takes the closing quote along.
      if (encode) assert.equal(sanitize(text).replace("]\n", "]'\n"), expected, text);
      else assert.ok(!sanitize(text).includes(value), text);
    }
  }
});

test("a value that stands away from its key is hidden if the error names a secret", () => {
  for (const form of [
    "Value '@' could not be converted to Integer\n    full_key: #",
    "Duplicate key # (attempted merging values @ and hunter22)",
    "'@' is too short\n\nOn instance['#']",
    "Path `#` (`@`, length 9) is shorter than the minimum",
    "- name: #\n  value: @",
    "bad numeric config value '@' for '#': invalid unit",
    '# must be a `array` type, but the final value was: `"@"`.',
  ]) {
    const [named, harmless] = ["db.password", "db.region"].map((key) =>
      form.replace("#", key).replace("@", "baku-zo42"),
    );
    assert.doesNotMatch(sanitize(named), /baku|hunter/);
    assert.match(sanitize(named), /db\.password/);
    assert.equal(sanitize(harmless), harmless);
  }
  assert.doesNotMatch(sanitize(`Failed to parse: 'ana:${password}'`), new RegExp(password));
  assert.equal(sanitize("model 'llama3:70b-instruct' not found"), "model 'llama3:70b-instruct' not found");
});

test("generated text with no label is hidden without a word of complaint", () => {
  const value = "q7Zt2Lx9Kd4Vb8Rm";
  for (const form of ["KeyError: '@'", "+ '@'", "declare: @ x: division by 0", "Unknown option `@`"]) {
    assert.equal(sanitize(form.replace("@", value)), form.replace("@", "[value]"));
  }
  for (const form of ['{"ids":["@", "@"]}', "{ userId: '@' }", "Page(cursor='@')", "see trace @"]) {
    assert.equal(sanitize(form.replaceAll("@", value)), form.replaceAll("@", value));
  }
  assert.equal(sanitize(`Cannot convert ${secret("hex32")} to a BigInt`), "Cannot convert [value] to a BigInt");
  assert.equal(sanitize(`<b>Password:</b> ${value}`), "<b>Password:</b> [secret]");
});

test("a path stays only if each of its names is on every machine", () => {
  for (const path of ["/etc/group", "/usr/local/bin/", "/usr/bin/env", "/var/log", "/proc/1/fd"]) {
    assert.equal(sanitize(`cannot open ${path}.`), `cannot open ${path}.`);
  }
  for (const path of ["/etc/acme.conf", "/usr/bin/acme", "/var/log/acme/env", "/home/ana", "/dev/shm/acme"]) {
    assert.equal(sanitize(`cannot open ${path}.`), "cannot open [path].");
  }
});

test("a token is found behind a letter, and a Slack trigger's path without its host", () => {
  const body = secret("opaque");
  for (const token of [`tskey-auth-k${body.slice(0, 11)}-${body}`, secret("slack_bot"), secret("gitlab")]) {
    assert.equal(sanitize(`x${token}`), "x[secret]");
  }
  for (const [route, path] of [
    ["triggers", `T0123ABCD/1234567890123/${secret("hex32")}`],
    ["workflows", `T0123ABCD/A0123ABCD/123456789012345678/${body.slice(0, 24)}`],
  ]) {
    assert.equal(sanitize(`with url: /${route}/${path}`), `with url: /${route}/[secret]`);
  }
});

test("details lose a terminal's colours", () => {
  assert.match(userMessage("timeout", { details: "\u001b[31mno answer\u001b[0m" }), /: no answer$/);
});

test("sentences, headings and ids that resemble secrets stay", () => {
  for (const text of [
    "I could not delete from history where the chat was saved",
    "Use DROP ... CASCADE to drop the dependent objects too.",
    "<tr><th>Password</th><th>Role</th></tr>",
    "| Password | Role |",
    "**Password:** must be 8 characters",
    "密码是必填项",
    "la contraseña es incorrecta",
    "  -W, --password    force password prompt",
    "--no-password given, so ~/.pgpass and <directory>/.git/ are read",
    "Report bugs to <bugs@lists.example.org>.",
    "could not start /bin/sh: expected /dev/null",
    "cannot convert 'Float32Array' to 'getElementByID'",
    "Failed system call was MapViewOfFileEx.",
    "<Connection object at 0x000002D14F01A8D0>",
    "Invalid enum value. Expected 'user' | 'assistant', received 'system'",
    "[type=int_parsing, input_value='abc', input_type=str]",
    `Invalid request id '${password}'`,
    `Invalid 'call_${password}': no such tool call`,
    `{"error":"invalid","etag":"${password}"}`,
  ]) {
    assert.equal(sanitize(text), text);
  }
});

test("bytes are read as UTF-8, or as UTF-16 after its byte-order mark", async () => {
  const text = `Login failed: password=${password}`;
  const utf16 = () => Buffer.from(`\ufeff${text}`, "utf16le");
  for (const bytes of [Buffer.from(`\ufeff${text}`), utf16(), utf16().swap16()]) {
    const { details } = await explainResponse(new Response(bytes, { status: 400 }));
    assert.deepEqual(
      [sanitize(bytes), explain(bytes).details, details],
      Array(3).fill("Login failed: password=[secret]"),
    );
  }
});

test("a body that is cut shows no part of a secret that straddles the cut", async () => {
  const phrase = secret("password_phrase");
  // Frames vanish, so that the end of the body comes into the details.
  const frames = "\n    at run (/srv/app/a.js:1:2)".repeat(2100);
  for (const [planted, hidden] of [
    [`https://ana:${password}@api.example.com`, password],
    [secret("opaque"), secret("opaque")],
    [phrase, phrase],
    [secret("card_spaces"), secret("card_spaces")],
  ]) {
    for (let inside = 1; inside < planted.length; inside++) {
      const body = `Refused${frames}\n`.padEnd((64 << 10) - inside - 4) + `for ${planted} today`;
      const response = new Response(body.replace(/\n( +)for/, "$1\nfor"), { status: 400 });
      const { details } = await explainResponse(response, { secrets: [secret("opaque"), phrase] });
      assert.match(details, /^Refused/);
      assert.ok(!leaked(details, hidden), details);
    }
  }
});

test("what is left reads well", () => {
  for (const [text, expected] of [
    [
      `could not connect to postgresql://app:${password}@db.internal/prod: timeout`,
      "could not connect to [database_url]: timeout",
    ],
    [`GET https://svc:${password}@api.example.com/v1 failed.`, "GET [url] failed."],
    ["open 'C:\\Users\\Ana Ruiz\\a.txt' failed", "open '[path]' failed"],
    ['Traceback (most recent call last):\n  File "/srv/a.py", line 3, in f\n    g()\nKeyError: 1', "KeyError: 1"],
    ["Error: boom\n    at f (/srv/a.js:1:2)\n    at /srv/b.js:3:4", "Error: boom"],
    [`Authorization: Bearer ${secret("opaque")}`, "Authorization: Bearer [secret]"],
    ["503 from http://llm.internal:8000/v1/completions", "503 from http://[host]:8000/v1/completions"],
    ["SELECT a FROM b WHERE (c = 1\nExpecting a bracket", "[sql]\nExpecting a bracket"],
    ["INSERT INTO a VALUES (\n1,\n'one\ntwo\nthree')\nrefused", "[sql]\nrefused"],
    ["lone \ud83d surrogate in /srv/app/a.txt", "lone \ud83d surrogate in [path]"],
  ]) {
    assert.equal(sanitize(text), expected);
  }
});

test("redactions are UTF-16 ranges with rule ids", () => {
  const text = "😀 密钥 ana@example.com in /srv/app/é.txt";
  const found = redactions(text).map(({ start, end, rule }) => [text.slice(start, end), rule]);
  assert.deepEqual(found, [
    ["ana@example.com", "email"],
    ["/srv/app/é.txt", "path"],
  ]);
});

test("a word that is hidden spares nothing after it", () => {
  assert.equal(sanitize("secret=R update set="), "secret=[secret] [sql]");
  assert.doesNotMatch(sanitize("bearer: Commit 9fceb02d0ae598e95dc970,"), /9fceb/);
});

test("property: sanitizing twice changes nothing", () => {
  const { pick, slice, below } = random(1);
  const texts = cases.map((item) => fill(item, 1).text);
  for (let round = 0; round < 20_000; round++) {
    const text = Array.from({ length: 1 + below(3) }, () => slice(pick(texts)) + pick(["", " ", "\n", ": ", ","])).join(
      "",
    );
    const once = sanitize(text);
    assert.equal(sanitize(once), once, JSON.stringify(text));
  }
});

const SHAPED = [
  "openai_legacy",
  "openai_project",
  "anthropic",
  "groq",
  "google_api_key",
  "aws_key_id",
  "github_classic",
  "gitlab",
  "slack_bot",
  "stripe",
  "jwt",
  "sendgrid",
];

test("property: a planted secret survives in no surrounding text", () => {
  const { pick, slice } = random(2);
  const texts = cases.map((item) => fill(item, 1).text);
  for (let round = 0; round < 10_000; round++) {
    const planted = secret(pick(SHAPED), 100 + (round % 50));
    const before = slice(pick(texts)) + pick([" ", "\n", "=", '"', "(", "\\n", "%20", "\u001b[1m", "：", "中"]);
    const after = pick([" ", '"', ")", "。"]) + slice(pick(texts));
    // Two JWTs share their field names.
    if (leaked(before + after, planted)) continue;
    assert.ok(!leaked(sanitize(before + planted + after), planted), JSON.stringify(before + planted + after));
  }
});

test("property: a planted secret survives at no cut point, of the input or of the details", () => {
  for (const format of [...SHAPED, "pem", "pem_escaped"]) {
    const planted = secret(format, 7);
    for (let cut = 0; cut <= planted.length; cut++) {
      assert.ok(!leaked(sanitize(`rejected ${planted.slice(0, cut)}`), planted), `${format} cut at ${cut}`);
    }
    for (let padding = 150; padding < 210; padding++) {
      assert.ok(!leaked(userMessage("timeout", { details: `${"x".repeat(padding)} ${planted}` }), planted));
    }
  }
});

test("a group can be switched off, and the others still apply", () => {
  const text = "ana@example.com\n    at f (/srv/app/a.js:1:2)";
  assert.equal(sanitize(text, { disable: ["personal"] }), "ana@example.com");
  assert.equal(sanitize(text, { disable: ["stacks"] }), "[email]\n    at f ([path])");
  assert.equal(sanitize(text, { disable: ["stacks", "paths", "personal"] }), text);
});

test("the allow list spares exact texts, but never a known secret", () => {
  const options = { allow: ["help@example.com", "/etc/hosts"], secrets: ["/etc/hosts"] };
  assert.equal(
    sanitize("help@example.com, ana@example.com, /etc/hosts", options),
    "help@example.com, [email], [secret]",
  );
});

test("extra key names apply in text and in objects, in any spelling", () => {
  assert.equal(sanitize('taxId=12 {"TAX_ID": "is 34"}', { keys: ["tax_id"] }), 'taxId=[secret] {"TAX_ID": "[secret]"}');
  assert.deepEqual(scrub({ taxId: 12 }, { keys: ["tax_id"] }), { taxId: "[secret]" });
});

test("exact secrets are found through JSON, percent and form encoding", () => {
  const value = `${password} "é/&`;
  const ascii = JSON.stringify(value).slice(1, -1).replace("é", "\\u00e9");
  for (const form of [
    value,
    ascii,
    encodeURIComponent(value),
    encodeURIComponent(ascii),
    new URLSearchParams({ a: value }).toString().slice(2),
  ]) {
    assert.equal(sanitize(`sent ${form} today`, { secrets: [undefined, "", `${value}\n`] }), "sent [secret] today");
  }
});

test("options that change between calls take effect, however many there are", () => {
  const options = { secrets: [] };
  for (let index = 0; index < 100; index++) {
    options.secrets.push(`value-${index}!`);
    assert.equal(sanitize(`value-${index}!`, options), "[secret]");
  }
});

test("users' patterns apply in sanitize, explain, the dispatcher and reports", () => {
  const patterns = compilePatterns([/emp-\d{6}/i, "[a-z]{8}"]);
  assert.equal(sanitize("é EMP-204817 /srv/a/b abcdefgh", { patterns }), "é [redacted] [path] [redacted]");
  assert.equal(explain("no badge: EMP-204817", { patterns }).details, "no badge: [redacted]");
  const dispatcher = createDispatcher({ patterns });
  const reports = [];
  dispatcher.on("report", (report) => reports.push(report));
  dispatcher.trackError("EMP-204817 left", { metadata: { who: "EMP-204817" } });
  assert.deepEqual([reports[0].details, reports[0].metadata], ["[redacted] left", { who: "[redacted]" }]);
});

test("a bad option is a set-up error that names the field and not the value", () => {
  for (const [setUp, field] of [
    [() => sanitize("", { secret: [password] }), "secret"],
    [() => sanitize("", { secrets: password }), "secrets"],
    [() => sanitize("", { secrets: ["abc"] }), "secrets"],
    [() => sanitize("", { disable: [password] }), "disable"],
    [() => sanitize("", { patterns: [/a/] }), "patterns"],
    [() => compilePatterns(["a", `(?=${password})`]), "patterns[1]"],
    [() => compilePatterns(["a*"]), "patterns[0]"],
  ]) {
    assert.throws(
      setUp,
      (error) =>
        error instanceof Error &&
        error.code === "invalid_option" &&
        error.field === field &&
        !error.message.includes(password),
    );
  }
  assert.equal(sanitize("/srv/a/b"), "[path]");
});

test("scrub hides by key and by value, and leaves its input alone", () => {
  const input = {
    user: { password: 1234, apiKey: { id: 1 }, max_tokens: 512, remember: true, "ana@example.com": null },
    headers: new Headers({ authorization: "opaque", accept: "*/*" }),
    pairs: [["x-api-key", "opaque"], { name: "DB_PASSWORD", value: "opaque" }],
    args: ["login", "--token", "opaque", "-v"],
    card: Number(secret("card_amex")),
    when: new Date(0),
    big: 10n ** 30n,
    cause: Object.assign(new Error("no /srv/app/a.txt"), { stack: "" }),
  };
  input.self = input;
  assert.deepEqual(scrub(input), {
    user: { password: "[secret]", apiKey: "[secret]", max_tokens: 512, remember: true, "[email]": null },
    headers: { accept: "*/*", authorization: "[secret]" },
    pairs: [["x-api-key", "[secret]"], { name: "DB_PASSWORD", value: "[secret]" }],
    args: ["login", "--token", "[secret]", "-v"],
    card: "[card]",
    when: "1970-01-01T00:00:00.000Z",
    big: `1${"0".repeat(30)}`,
    cause: { name: "Error", message: "no [path]", stack: "" },
    self: "[circular]",
  });
  assert.equal(input.user.password, 1234);
});

test("an object and its JSON text give the same result", () => {
  for (const value of [
    { password: "the red fox", pin: 1234, token: 7, apiKey: { value: "abc" }, secret: null, pwd: "" },
    { password: ["must be 8 characters"], api_key: "required" },
    { headers: { Authorization: `Bearer ${password}`, Cookie: "a=1; b=2" }, account_id: "123456789012" },
    { detail: [{ loc: ["body", "password"], msg: "Too short", input: "abc" }] },
    { env: [{ value: "sunshine", name: "DB_PASSWORD" }] },
    { required: ["password", "email"], pairs: [["token", "sunshine"]] },
  ]) {
    assert.deepEqual(scrub(value), JSON.parse(sanitize(JSON.stringify(value))));
  }
  assert.deepEqual(scrub({ loc: ["password"], input: "abc" }), { loc: ["password"], input: "[value]" });
});

test("keys that become equal stay apart", () => {
  const once = scrub({ "ana@example.com": "sent", "bob@example.com": "bounced", "/srv/app/a": 1 });
  assert.deepEqual(once, { "[email]": "sent", "[email] 2": "bounced", "[path]": 1 });
  assert.deepEqual(scrub({ "eve@example.com": "held", ...once }), { "[email] 3": "held", ...once });
  const many = Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`user${at}@example.com`, at]));
  assert.deepEqual(Object.values(scrub(many)), Object.values(many));
});

test("what one string leaves open neither spares nor takes the fields after it", () => {
  for (const open of ["#0 /srv/a.php(1): run()", "token='abc", 'secret: ["a', "SELECT a FROM b WHERE c = 'd"]) {
    const { password, note } = scrub({ open, password: "abc", note: "kept" });
    assert.deepEqual([password, note], ["[secret]", "kept"], open);
  }
});

import { filterStream, withErrors } from "softland/edge";
import { codes } from "./codes.js";

const { PROVIDER_URL, PROVIDER_KEY } = process.env;

function askModel(text, signal) {
  return fetch(`${PROVIDER_URL}/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${PROVIDER_KEY}`, "content-type": "application/json" },
    body: JSON.stringify({ model: "small", stream: true, messages: [{ role: "user", content: text }] }),
    signal,
  });
}

// Stands for your own check of a session.
const isSignedIn = (request) => request.headers.get("authorization") === "Bearer demo";

const options = { secrets: [PROVIDER_KEY], codes };

export const chat = withErrors(async (request) => {
  if (!isSignedIn(request)) return new Response("Sign in first", { status: 401 });
  const { text } = await request.json();

  if (text.length > 200) {
    return Response.json({ message: "A message can have at most 200 characters." }, { status: 400 });
  }

  if (text.startsWith("/draw")) {
    throw Object.assign(new Error("user 7 is on the free plan"), { code: "PRO_ONLY", params: { command: "draw" } });
  }

  return filterStream(await askModel(text, request.signal), options);
}, options);

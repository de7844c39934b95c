import { convertToModelMessages, createUIMessageStreamResponse, streamText, toUIMessageStream } from "ai";
import { errorText } from "softland/ai";
import { filterStream } from "softland/edge";

const options = { secrets: [process.env.OPENAI_API_KEY] };
const onError = errorText(options);

export async function chat(request, { model, tools, ...settings }) {
  const messages = await convertToModelMessages((await request.json()).messages);
  const { stream } = streamText({ model, tools, messages, abortSignal: request.signal, onError() {}, ...settings });
  const response = createUIMessageStreamResponse({ stream: toUIMessageStream({ stream, tools, onError }) });
  return filterStream(response, options);
}

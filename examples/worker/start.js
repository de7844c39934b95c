// `npm run gateway`: the gateway in workerd, in front of the fake provider. Nothing leaves this machine.
import { randomUUID } from "node:crypto";
import { startWorkerdWith } from "../../scripts/workerd.js";
import { gatewayWorker } from "./local.js";
import { MODELS, startUpstream } from "./upstream.js";

const upstream = await startUpstream();
const worker = await gatewayWorker({ UPSTREAM_URL: upstream.url, UPSTREAM_KEY: randomUUID() });
const workerd = await startWorkerdWith({ port: Number(process.env.PORT ?? 8787) }, worker);

console.log(`The gateway is running. Try:

  curl -i ${await workerd.ready}v1/chat/completions -H 'accept-language: de' -d '{"model":"bad-key"}'

Models: ${Object.keys(MODELS).join(", ")}`);

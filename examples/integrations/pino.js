import pino from "pino";
import { scrub } from "softland";

const options = { preset: "logs", secrets: [process.env.OPENAI_API_KEY] };
const keepDigits = (key, value, context) => (/^-?\d{16,}$/.test(context?.source) ? context.source : value);
const streamWrite = (line) => `${JSON.stringify(scrub(JSON.parse(line, keepDigits), options))}\n`;

export const createLogger = (destination) => pino({ hooks: { streamWrite } }, destination);

// `npm run bench`, or `npm run bench -- sanitize frames` for some of it. Prints Markdown tables.
import { cpus } from "node:os";

const ALL = ["sanitize", "harmless", "linear", "frames", "retry", "startup", "edge", "python", "size"];
const chosen = process.argv.slice(2);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of chosen.length > 0 ? chosen : ALL) await import(`./${name}.js`);

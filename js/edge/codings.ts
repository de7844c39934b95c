// Runtimes keep `Content-Encoding` on a body that they have decoded. So where a response came from, and in which
// runtime, says whether its body is compressed. Its bytes cannot: a `.gz` file looks compressed either way.
import { safely } from "../flatten.js";

type Body = ReadableStream<Uint8Array>;

/** @internal How to read a body, and how to send it on. */
export interface Decoding {
  /** Those of the decoded body. */
  headers: [string, string][];
  /** The body stays compressed. */
  isEncoded?: boolean;
  decoded(body: Body): Body;
  encoded(body: Body): Body;
  /** The headers that `encoded` needs back. */
  restored: [string, string][];
}

const FORMATS: Record<string, string> = { "x-gzip": "gzip", br: "brotli" };

const runtime = (): string => globalThis.navigator?.userAgent ?? "";

function isDecodedByFetch(coding: string): boolean {
  // Deno takes the header off what it decodes.
  if (runtime().startsWith("Deno")) return false;
  if (runtime() === "Cloudflare-Workers") return /^(gzip|br)$/.test(coding);
  const { process } = globalThis as { process?: { versions?: { undici?: string } } };
  const lacksZstd = process?.versions?.undici?.localeCompare("7.11", "en", { numeric: true }) === -1;
  return coding.split(/\s*,\s*/).every((it) => /^(x-gzip|gzip|deflate|br)$/.test(it) || (it === "zstd" && !lacksZstd));
}

const through = (body: Body, transform: () => object): Body => {
  try {
    return body.pipeThrough(transform() as ReadableWritablePair<Uint8Array>);
  } catch (error) {
    body.cancel().catch(() => undefined);
    return new ReadableStream({ start: (controller) => controller.error(error) });
  }
};

/** @internal A live stream is not compressed again, since that would hold its events back. */
export function decode({ headers, url, status }: Response, isLive: boolean): Decoding {
  const coding = headers.get("content-encoding")?.trim().toLowerCase() ?? "identity";
  const plain: Decoding = { headers: [...headers], decoded: (body) => body, encoded: (body) => body, restored: [] };
  if (coding === "identity") return plain;
  const bare = { ...plain, headers: plain.headers.filter(([name]) => !/^content-(encoding|length)$/.test(name)) };
  const format = (FORMATS[coding] ?? coding) as CompressionFormat;
  const decoded = (body: Body): Body => through(body, () => new DecompressionStream(format));
  // A fetched body in a coding that the runtime lacks fails, rather than pass unchecked.
  if (url || headers.has("date")) return isDecodedByFetch(coding) ? bare : { ...bare, decoded };
  // A Worker compresses its own response as the header says, unless it was told not to, which nothing can read back.
  if (runtime() === "Cloudflare-Workers") return plain;
  if (!isLive && status !== 206 && /^(gzip|deflate)$/.test(format)) {
    const encoded = (body: Body): Body => through(body, () => new CompressionStream(format));
    return { ...bare, decoded, encoded, restored: [["content-encoding", coding]] };
  }
  // The other codings are too slow to do again, and an asset should stay small.
  const isAsset = status === 206 || /javascript|css|html|svg|wasm|font/i.test(headers.get("content-type") ?? "");
  return isAsset || !safely(() => new DecompressionStream(format))
    ? { ...plain, isEncoded: true }
    : { ...bare, decoded };
}

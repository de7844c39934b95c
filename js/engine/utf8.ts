// Jest's jsdom has no TextEncoder or TextDecoder. These stand-ins cover what the engine and its glue call.

class PlainEncoder {
  encode(text: string): Uint8Array {
    const binary = unescape(encodeURIComponent(text.replace(/\p{Surrogate}/gu, "\ufffd")));
    return Uint8Array.from(binary, (character) => character.charCodeAt(0));
  }

  encodeInto(text: string, target: Uint8Array): TextEncoderEncodeIntoResult {
    const bytes = this.encode(text);
    if (bytes.length > target.length) return { read: 0, written: 0 };
    target.set(bytes);
    return { read: text.length, written: bytes.length };
  }
}

class PlainDecoder {
  decode(bytes: Uint8Array = new Uint8Array()): string {
    return decodeURIComponent(escape(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
  }
}

export function textCodecs(): [encoder: typeof PlainEncoder, decoder: typeof PlainDecoder] {
  return typeof TextEncoder === "function" ? [TextEncoder, TextDecoder] : [PlainEncoder, PlainDecoder];
}
